"""A game in play: the one turn loop, its seats, and what people type."""
