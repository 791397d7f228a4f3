"""Check a log against the rules, and judge claims about it."""
