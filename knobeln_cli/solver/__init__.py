"""Best play: the points still to come, and the chance to win."""
