"""Bayes factors for a t statistic: at face value, mitigated for publication bias, and for a replication."""
