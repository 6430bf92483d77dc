"""Fitting linear and logistic mixed models."""
