"""A season's games, and the records that they add up to."""
