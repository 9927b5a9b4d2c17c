"""Notes and progress bars on standard error, and text made safe for a terminal."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from firth._base._formats import harmless
from firth._base._report import Advance, logger, showing


def say(message: str) -> None:
    print(harmless(message), file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


class _Bars:
    """One bar for each stage that is under way. Rich is imported only if there is one."""

    def __init__(self) -> None:
        self.progress: Any = None

    @contextmanager
    def show(self, description: str, total: float | None) -> Iterator[Advance]:
        from rich import console, progress

        if self.progress is None:
            label = progress.TextColumn("{task.description:20}", markup=False)
            columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
            terminal = console.Console(stderr=True)
            self.progress = progress.Progress(*columns, console=terminal, transient=True, redirect_stdout=False)
        task = self.progress.add_task(harmless(description), total=total)
        self.progress.start()
        try:
            yield lambda amount: self.progress.advance(task, amount)
        finally:
            self.progress.remove_task(task)
            if not self.progress.tasks:
                self.progress.stop()


@contextmanager
def reporting() -> Iterator[None]:
    notes, bars = _Notes(), _Bars()
    logger.addHandler(notes)
    try:
        with showing(bars.show if sys.stderr.isatty() else None):
            yield
    finally:
        logger.removeHandler(notes)
        if bars.progress:
            bars.progress.stop()
