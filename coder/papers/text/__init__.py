"""Blocks as sentences, each with its section and study."""
