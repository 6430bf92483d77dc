"""The steps from estimates and a hypothesis to its fit and complexity."""
