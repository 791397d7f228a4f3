"""Playing at a club."""
