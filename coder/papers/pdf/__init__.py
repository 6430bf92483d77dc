"""A PDF's pages as runs of characters, or as pictures."""
