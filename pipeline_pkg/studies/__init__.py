"""Many runs in one workflow: the preset `languages`, and the tables that the docs publish."""
