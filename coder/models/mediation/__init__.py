"""One mediator between a predictor and an outcome."""
