from knobeln_events.storage.recorder import Recorder


class Practice(Recorder):
    """A retry's recorder, until the seats take any."""
