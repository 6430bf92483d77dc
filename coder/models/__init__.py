"""From a tidy table to estimates: one module a model, behind the protocol of `protocol.py`."""
