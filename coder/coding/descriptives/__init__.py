"""Means, spreads and n, in text and in tables."""
