"""From corrected trees to a better reader, and to the sentences to correct next."""
