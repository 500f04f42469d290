"""Parts of networks that several parsers share."""
