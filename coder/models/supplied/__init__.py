"""Estimates that other software has computed."""
