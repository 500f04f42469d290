# For plain `snakemake`, and for `groundgram run`. Arguments win over these.
cores: all
rerun-incomplete: true
scheduler: greedy
