"""The chance to win: estimated at first, and exact in the last turns."""
