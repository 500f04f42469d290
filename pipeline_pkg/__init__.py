"""groundgram: grammar induction from image captions."""

__version__ = "0.1.0"
