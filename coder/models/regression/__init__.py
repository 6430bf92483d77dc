"""Linear and logistic regression, with or without random effects, as a model of a claim."""
