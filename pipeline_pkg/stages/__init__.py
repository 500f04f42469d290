"""One module for each workflow rule. Each has a plain `run` function."""
