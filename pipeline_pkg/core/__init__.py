"""The data types and settings that every other folder shares."""
