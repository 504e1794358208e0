"""Runs R to write a case folder."""
