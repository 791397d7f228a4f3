"""The rules, and the game as the fold of its events. All of it is pure but `new_game`."""
