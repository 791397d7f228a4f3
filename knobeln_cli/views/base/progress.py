"""A progress bar for long work. Import it only to show one, since rich is slow to load."""

from rich.console import Console
from rich.progress import Progress


class _Console(Console):
    def show_cursor(self, show: bool = True) -> bool:
        """Never hide the cursor: Ctrl-Z or a kill would leave the shell without one."""
        return False


def bar(title: str, total: int) -> Progress:
    progress = Progress(console=_Console(stderr=True), transient=True, redirect_stdout=False)
    progress.add_task(title, total=total)
    return progress
