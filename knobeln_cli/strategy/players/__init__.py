"""Computer players: the levels, own bots, and contests between them."""
