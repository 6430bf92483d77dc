"""The page: a thin server over `coder.Study`, and ES modules with no build step."""
