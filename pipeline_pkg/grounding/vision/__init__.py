"""From photographs to embeddings and situation labels. The encoder needs the extra `vision`."""
