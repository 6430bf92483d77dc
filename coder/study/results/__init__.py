"""A plan evaluated on the replication's data."""
