"""Depth images: units, noise, compressed forms and alignment to colour."""
