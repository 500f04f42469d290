# `groundgram run --profile slurm`. Arguments after `--` win over these. See docs/guides/clusters.md.
executor: slurm
jobs: 100
# For the small jobs that stay on the submitting machine
local-cores: 2
# Each retry doubles the memory and the time, and training resumes where it stopped.
retries: 2
latency-wait: 60
rerun-incomplete: true
scheduler: greedy
