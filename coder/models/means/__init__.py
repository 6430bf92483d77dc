"""Comparing the means of groups."""
