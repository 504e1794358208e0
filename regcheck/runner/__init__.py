"""Adapters as processes: requests out, answers in."""
