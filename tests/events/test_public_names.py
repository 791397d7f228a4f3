import knobeln_events


def test_the_public_names_stay(snapshot):
    assert (
        "".join(f"{name}\n" for name in knobeln_events.__all__ if getattr(knobeln_events, name)) == snapshot
    )
