"""A stored model as a whole: loading it, parsing with it, and publishing it."""
