"""Fitting regressions that have only fixed effects."""
