"""What was read from a paper becomes a study, its claims and their figures."""
