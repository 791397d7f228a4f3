"""The rules, and the game as the fold of its events. Everything here is pure except `new_game`."""
