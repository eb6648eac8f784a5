"""A colour image with its depth, and the cameras that took them."""
