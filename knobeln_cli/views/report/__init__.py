"""One game as one HTML page. Python works everything out, and the page's script only chooses what to show."""
