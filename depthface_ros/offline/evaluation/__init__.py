"""Measuring accuracy against labels."""
