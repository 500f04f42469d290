"""Fitting any parser: the loop, its batches, resuming and the choice of a checkpoint."""
