"""A game in play: the turn loop, its seats, and what people type."""
