"""The HTML pages of a game and of a season."""
