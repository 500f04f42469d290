"""The report: sections of tables and figures, and their rendering. No torch here."""
