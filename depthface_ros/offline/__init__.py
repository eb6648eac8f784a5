"""Processing recordings into files."""
