"""Which character each glyph stands for."""
