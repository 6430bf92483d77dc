"""The means model on ranks, for originals that used U or W."""
