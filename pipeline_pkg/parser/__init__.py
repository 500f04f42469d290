"""The neural parser, which transfers from other languages. docs/method/parser.md has the method."""
