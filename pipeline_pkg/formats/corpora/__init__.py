"""Files of captions or other sentences: `catalogue` says which format one is in."""
