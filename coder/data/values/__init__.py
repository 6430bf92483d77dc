"""What the cells of a table mean: text, numbers, dates and groups."""
