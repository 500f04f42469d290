"""The stages that bring images to bear on their captions."""
