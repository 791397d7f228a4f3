"""What logs show, as data: turns, verdicts and records."""
