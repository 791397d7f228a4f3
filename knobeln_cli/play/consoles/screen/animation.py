"""The tumble of a throw and the glitter of a feat. They only change what is painted, and hold nothing up."""

import os
import time

from knobeln_cli.views.screen.pictures import feat
from knobeln_events import Game, Rolled

FRAME = 0.07  # seconds
_TUMBLE = 5  # frames
_SPARKLE = 14  # frames


class Animation:
    def __init__(self) -> None:
        self._wanted = not os.environ.get("KNOBELN_NO_MOTION")
        self._steps: int | None = None  # of the game that was shown last
        self._began = 0.0
        self._tumble = self._sparkle = 0  # frames

    def follow(self, game: Game) -> None:
        """Start if the game has gone forward. An undo or a resumed game is shown at rest."""
        earlier, self._steps = self._steps, len(game.steps())
        if self._steps == earlier:
            return
        self.stop()
        if self._wanted and earlier is not None and self._steps > earlier:
            self._began = time.monotonic()
            self._tumble = _TUMBLE if isinstance(game.last, Rolled) and not game.source.typed else 0
            self._sparkle = _SPARKLE if feat(game) else 0

    def stop(self) -> None:
        self._tumble = self._sparkle = 0

    @property
    def seconds_left(self) -> float:
        return max(self._began + (self._tumble + self._sparkle) * FRAME - time.monotonic(), 0)

    @property
    def running(self) -> bool:
        return self.seconds_left > 0

    def frames(self) -> tuple[int | None, int | None]:
        """Of the tumble and of the sparkle after it. None for what is not under way."""
        frame = int((time.monotonic() - self._began) / FRAME)
        later = frame - self._tumble
        return frame if later < 0 else None, later if 0 <= later < self._sparkle else None
