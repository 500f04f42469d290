"""What users bring besides text: ratings, frames, photographs and features."""
