"""Lays out records and cases for people and for other tools. Nothing here compares."""
