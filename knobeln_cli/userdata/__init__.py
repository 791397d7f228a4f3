"""Where Knobeln keeps things between games."""
