"""Files of every kind as tables, one under the other."""
