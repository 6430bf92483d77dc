"""Values read off a chart: where the charts are, what a click on one means, and the arithmetic."""
