"""From photographs to vectors and labels."""
