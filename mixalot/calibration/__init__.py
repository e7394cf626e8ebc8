"""Answers checked against texts of known authorship."""
