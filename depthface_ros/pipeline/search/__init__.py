"""Deciding where, and at what scale, the detector looks."""
