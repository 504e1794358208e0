"""Finds faults that no fixed case shows: generates problems, groups the failures, shrinks each, and reports it."""
