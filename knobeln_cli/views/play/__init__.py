"""What players see during a game."""
