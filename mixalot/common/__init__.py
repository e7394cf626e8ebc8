"""What every model shares: checks on input, the shape of a result, and long loops."""
