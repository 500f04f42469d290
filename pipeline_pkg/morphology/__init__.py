"""Lemmas, features, own tags, subtypes and glosses, which are drafted after the tree."""
