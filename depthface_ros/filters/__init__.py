"""Filters judge a candidate by its depth. One plugin a file."""
