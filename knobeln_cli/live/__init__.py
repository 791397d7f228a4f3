"""Live games. `peer`, `host` and `guest` are the protocol, and know no socket, file or clock."""
