"""Every file that users give or get. `formats` has a file for each format of sentences."""
