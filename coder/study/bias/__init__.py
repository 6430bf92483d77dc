"""Tests, and tables of them, weighed for publication bias."""
