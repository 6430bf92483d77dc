"""From the rows of the files to the table that a model needs."""
