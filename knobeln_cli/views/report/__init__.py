"""One game as one HTML page. Everything on it is computed here; its script only chooses what to show."""
