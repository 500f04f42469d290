"""Running the workflow: starting Snakemake, its jobs, what is stale, and what a run may replace."""
