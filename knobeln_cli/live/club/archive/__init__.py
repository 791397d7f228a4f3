"""The club's games, kept by its server and checked by each reader."""
