"""Refit every constant of the style model, and every shipped population, from the corpora."""
