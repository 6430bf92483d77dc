"""The language of a data plan, and the plan compiled."""
