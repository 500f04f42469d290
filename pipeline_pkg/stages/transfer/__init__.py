"""From a user's text to its cues, and to its parsed corpus."""
