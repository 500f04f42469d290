"""Parsers, which all extend `parser.Parser`, and their storage."""
