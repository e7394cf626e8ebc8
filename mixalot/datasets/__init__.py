"""Count tables of public editions, shipped with the package."""
