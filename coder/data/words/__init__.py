"""A data plan in words that may be published."""
