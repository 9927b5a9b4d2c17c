"""Messages, notes and progress bars, which all go to standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from firth._base._formats import harmless
from firth._base._report import Advance, logger, showing


def say(message: str) -> None:
    """Print a message on standard error, without any characters that could control a terminal."""
    print(harmless(message), file=sys.stderr)


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


class _ProgressBars:
    """One bar for each stage that is under way. Rich is imported only if there is one."""

    def __init__(self) -> None:
        self.progress: Any = None

    @contextmanager
    def show(self, description: str, total: float | None) -> Iterator[Advance]:
        """Show a stage's bar while the context lasts, and yield the function that advances it."""
        if self.progress is None:
            self.progress = _rich_progress()
        task = self.progress.add_task(harmless(description), total=total)
        self.progress.start()
        try:
            yield lambda amount: self.progress.advance(task, amount)
        finally:
            self.progress.remove_task(task)
            if not self.progress.tasks:
                self.progress.stop()


def _rich_progress() -> Any:
    from rich import console, progress

    return progress.Progress(
        progress.TextColumn("{task.description:20}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


@contextmanager
def reporting() -> Iterator[None]:
    """Print the library's notes while the context lasts, and on a terminal, show its progress."""
    notes = _NotePrinter()
    bars = _ProgressBars()
    logger.addHandler(notes)
    try:
        with showing(bars.show if sys.stderr.isatty() else None):
            yield
    finally:
        logger.removeHandler(notes)
        if bars.progress:
            bars.progress.stop()
