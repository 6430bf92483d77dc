"""A PDF becomes sentences with page, position, section and study, and tables."""
