"""Decides whether numbers agree. Imports neither the core nor numpy."""
