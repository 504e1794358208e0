"""A linear regression that reproduces R's: one more implementation under test."""
