"""The `groundgram` command. Each subcommand imports only what it needs."""
