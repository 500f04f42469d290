"""What is known of each word before training."""
