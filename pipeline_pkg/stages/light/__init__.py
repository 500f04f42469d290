"""A model without the encoder, and the part of a large text that it parses."""
