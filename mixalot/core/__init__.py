"""The sums. Arrays and rationals in and out; no labels, files or plots."""
