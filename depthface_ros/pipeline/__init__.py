"""The steps from a Frame to a Result."""
