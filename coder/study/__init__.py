"""The study folder: its plan, data, registrations and analysis."""
