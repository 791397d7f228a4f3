"""The `knobeln` command. Nothing here is public: programs use the command or `knobeln_events`."""
