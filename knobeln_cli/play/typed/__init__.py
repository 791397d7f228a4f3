"""From a line of text to moves."""
