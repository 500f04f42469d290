"""Translations and glosses as evidence: parsing them, aligning them, and borrowing from them."""
