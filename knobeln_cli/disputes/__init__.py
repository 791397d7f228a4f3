"""Verdicts on logs, and rulings on copies of one game."""
