"""The stages that get a corpus: from a user's files, by download or by generation, to its tokens."""
