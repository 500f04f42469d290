"""The config: its schema, its presets, and the files that it names. No torch here."""
