"""Best play, and all that follows from knowing it. Only this package imports numpy."""
