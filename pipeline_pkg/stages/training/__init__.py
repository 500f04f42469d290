"""From artifacts to models."""
