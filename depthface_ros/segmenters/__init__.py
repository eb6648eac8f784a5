"""Segmenters split the points in a face box into regions. One plugin a file."""
