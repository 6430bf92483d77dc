"""Model formulas in lme4's notation: parsed, never executed, and turned into design matrices."""
