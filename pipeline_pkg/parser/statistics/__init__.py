"""What can be counted in a text without naming a word, a letter or a tag."""
