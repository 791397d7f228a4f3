from knobeln_events.format.containers import is_page, log_link

__all__ = ["is_page", "log_link"]
