"""The original's descriptives, and what can be worked out where the paper omits them."""
