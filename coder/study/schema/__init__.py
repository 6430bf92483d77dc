"""What a study's files may hold."""
