"""CSV tables and written numbers, for data and results alike."""
