"""Results become .qmd and figures, then HTML, PDF and Word."""
