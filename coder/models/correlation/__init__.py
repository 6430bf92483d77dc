"""Pearson, partial and Spearman correlations, in one sample or in each of several groups."""
