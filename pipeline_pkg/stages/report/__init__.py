"""The report, and the analyses that only it reads."""
