"""Rebuilding the cue networks from treebanks."""
