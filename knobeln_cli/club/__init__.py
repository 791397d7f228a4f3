"""Clubs: the live protocol through a NATS server that everyone dials, and an archive of the games."""

from importlib.util import find_spec

from knobeln_events import KnobelnError

if not all(map(find_spec, ["nats", "cryptography", "filelock"])):
    raise KnobelnError(
        "Clubs need Knobeln's club extra. In the folder that you installed from, run: pip install '.[club]'"
    )
