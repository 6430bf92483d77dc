"""Replication data: from the files that people export to one score a person and cell."""
