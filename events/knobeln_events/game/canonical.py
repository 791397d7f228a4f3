"""The one way to write a value as JSON, so that hashes and dice are the same everywhere."""

import msgspec

# With integers, text and ASCII keys alone, this is RFC 8785.
canonical = msgspec.json.Encoder(order="sorted").encode
