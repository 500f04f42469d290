"""What ties words to the world: concreteness, label alignment and rewarded spans."""
