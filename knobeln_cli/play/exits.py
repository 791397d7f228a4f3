from knobeln_events.errors import Stopped as Stopped

from .console import Leave as Leave
