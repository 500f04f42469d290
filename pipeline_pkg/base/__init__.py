"""Errors, settings, files, threads and devices, which every other folder uses."""
