"""Parses and gold trees as brackets, CoNLL, JSON and drawings."""
