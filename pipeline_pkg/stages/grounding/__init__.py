"""Concreteness, situations, alignments and rewarded spans."""
