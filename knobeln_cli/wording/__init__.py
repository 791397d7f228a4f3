"""What every feature says alike: the card, the rules, and events in words."""
