"""What a network predicts: a subclass of `Output` in each file, which is named for it."""
