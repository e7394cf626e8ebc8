"""From files to words to count tables, and a first look at a table."""
