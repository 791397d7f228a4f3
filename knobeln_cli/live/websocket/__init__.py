"""Carry the protocol over a direct WebSocket."""
