"""Parameters: their checks, and the files that hold them."""
