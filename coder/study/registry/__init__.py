"""The plan, its frozen versions, and what departs from them."""
