"""A file for each format of sentences, named as `--input-format` names it.

Each has `SUFFIXES` and `read(request)`. With `resembles(top, request)` and a `DESCRIPTION`, a file
whose first lines look like that format is not taken for plain text.
"""
