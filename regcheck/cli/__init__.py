"""Parses the command line and dispatches."""
