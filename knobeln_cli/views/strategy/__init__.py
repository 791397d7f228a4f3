"""Advice, reviews and simulations."""
