"""The game on the whole screen."""
