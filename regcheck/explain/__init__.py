"""Names the cause of a difference by recomputing under it."""
