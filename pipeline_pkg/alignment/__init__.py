"""Which words go together: a caption's with an image's labels, or a text's with a translation's."""
