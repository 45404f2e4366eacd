"""Processes for library calls that heed neither a limit nor Ctrl-C."""
