"""The console that takes the whole terminal, with keys and the mouse."""
