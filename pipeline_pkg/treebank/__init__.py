"""The user's treebank: their examples, their edits of the master copy, and what to correct next."""
