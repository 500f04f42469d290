"""The stages that get a corpus, from files, a download or a generator, and tokenise it."""
