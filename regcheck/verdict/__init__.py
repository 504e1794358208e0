"""Builds the one record of a run, from which every report is drawn."""
