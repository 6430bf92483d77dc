"""A yes/no outcome in independent groups, from raw rows or from a table of counts."""
