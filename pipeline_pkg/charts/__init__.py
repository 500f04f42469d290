"""Dynamic programs over lexicalised trees."""
