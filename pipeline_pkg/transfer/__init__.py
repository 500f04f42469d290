"""Cues that are learnt from other languages' treebanks. docs/transfer.md has the method."""
