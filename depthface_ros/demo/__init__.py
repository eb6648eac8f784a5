"""A rendered recording, run through the product."""
