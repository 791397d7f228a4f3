"""A game judged: its decisions, its luck and its turning points."""
