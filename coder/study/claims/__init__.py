"""A study's claims, each with its model and its hypotheses ready to evaluate."""
