"""What a case is, in memory. No input or output, and no numpy until an array is asked for."""
