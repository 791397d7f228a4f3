"""Who makes the next move: a person or a computer player."""
