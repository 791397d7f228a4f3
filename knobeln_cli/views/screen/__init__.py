"""A game in play, as a whole screen or in plain sentences."""
