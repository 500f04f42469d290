"""Corpora that are generated or fetched."""
