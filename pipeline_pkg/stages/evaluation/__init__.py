"""From models to parses and scores."""
