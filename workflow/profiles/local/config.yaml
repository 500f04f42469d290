# What `groundgram run` passes to Snakemake. Arguments after `--` win over these.
rerun-incomplete: true
scheduler: greedy
