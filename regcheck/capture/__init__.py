"""Turns a user's model into a case folder, by way of R."""
