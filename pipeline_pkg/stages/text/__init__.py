"""From users' files to splits of tokens and gold."""
