"""The stages from a corpus to a trained grammar."""
