"""One thin file a command. Each has a `command`, which returns its exit code or None for 0."""
