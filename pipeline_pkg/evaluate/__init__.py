"""Scoring parses against gold, and against each other."""
