"""Measurements for the docs. They share the tests' helpers."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / 'test'))
