"""A paper's claims, drafted from its sentences, tests and means."""
