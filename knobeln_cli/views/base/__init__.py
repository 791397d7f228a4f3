"""Styled text, the terminal and the language. These know nothing of a game."""
