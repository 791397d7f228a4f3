"""The parts of a game in words and pictures: boxes, cards, dice and turns."""
