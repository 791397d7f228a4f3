"""Hints, reviews and habits."""
