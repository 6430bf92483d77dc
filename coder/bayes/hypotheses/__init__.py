"""What a hypothesis is made of, from its tokens to the region that it marks out."""
