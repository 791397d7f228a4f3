"""Keep a game in a file, safely across crashes."""
