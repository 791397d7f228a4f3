"""What the organiser runs: the club's folder, and its server."""
