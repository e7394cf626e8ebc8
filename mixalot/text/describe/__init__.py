"""A first look at a table of counts."""
