"""Dynamic programs, and the decoders that turn their posteriors into parses."""
