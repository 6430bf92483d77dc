"""Timings and accuracy, beside the peers. Run `python -m benchmarks [NAME ...]` from the checkout."""
