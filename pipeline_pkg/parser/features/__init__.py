"""What a network reads: a subclass of `Feature` in each file, which is named for it."""
