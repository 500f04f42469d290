"""Cutting text into sentences, and sentences into tokens."""
