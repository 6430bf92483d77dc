"""Runs of characters as lines, blocks and tables, in reading order."""
