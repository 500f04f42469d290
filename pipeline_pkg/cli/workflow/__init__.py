"""What the Snakefile calls: a job's entry point, locks, and the summary of a run."""
