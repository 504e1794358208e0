"""Case folders in each format, and data files."""
