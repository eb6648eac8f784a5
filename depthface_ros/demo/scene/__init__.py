"""Rendered RGB-D scenes with known answers, for the demo, tests and benchmarks."""
