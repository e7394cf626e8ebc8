"""A first look at a table of counts. These views describe, and none is evidence."""
