"""Tests as papers print them, and their checks."""
