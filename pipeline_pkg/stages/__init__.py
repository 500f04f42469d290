"""A folder for each file of workflow/rules, and in it a plain `run` function for each rule."""
