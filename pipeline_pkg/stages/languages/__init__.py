"""The preset `text`, run on many treebanks."""
