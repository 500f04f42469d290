"""The stages that make a parser: from other languages, for one text, and from examples."""
