"""What a paper states: expectations, tests and means."""
