"""Where a line comes from, and where the game is shown."""
