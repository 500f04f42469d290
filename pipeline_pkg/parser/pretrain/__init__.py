"""Teaching the cue networks, from treebanks and from synthetic languages made of them."""
