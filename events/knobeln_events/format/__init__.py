"""How events are written as lines: encoding, hashes and signatures."""
