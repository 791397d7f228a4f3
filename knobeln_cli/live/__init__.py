"""Games between machines."""
