"""The probability that a normal vector meets linear constraints, for many data sets at once, on the log scale."""
