"""The points still to come from every state of a card, and what each move is worth."""
