"""A study's files: reading them, and changing them with their comments kept."""
