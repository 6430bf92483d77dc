"""The groups that a test compares: their means, names and sizes, and whether they reproduce it."""
