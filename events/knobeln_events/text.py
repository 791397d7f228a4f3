"""Bytes as text, and the limits on a log's size."""

LARGEST_FILE = 16 * 2**20
LONGEST_LINE = 64 * 2**10
BYTE_ORDERS = {b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 with a byte order mark, or Windows-1252. Latin-1 takes any other bytes."""
    from charset_normalizer import from_bytes  # slow to import, and a clean log needs none of it

    # Names can look like anything, so the options ask only which encoding fits, not how odd the text is.
    return str(from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"],
        steps=1, chunk_size=1, threshold=float("inf"), preemptive_behaviour=False,
    ).best())  # fmt: skip
