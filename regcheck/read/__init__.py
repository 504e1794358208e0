"""Reads cases, results files and the output of adapters."""
