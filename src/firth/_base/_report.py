"""Notes and progress: how the library speaks to whoever runs it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

# Called with each amount of work that is done.
Advance = Callable[[float], None]
# Shows one stage, given its description and its total amount if that is known.
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

logger = logging.getLogger("firth")
_display: ContextVar[Display | None] = ContextVar("display", default=None)
_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(message: str) -> None:
    """Say something that is no error but changes how a result should be read."""
    notes = _notes.get()
    if notes is None:
        logger.warning("%s", message)
    else:
        notes.append(message)


@contextmanager
def quiet() -> Iterator[list[str]]:
    """Hold back notes, such as those of inner work whose settings the user did not choose. The list gathers them."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def stage(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Mark a stretch of long work. The context gives a function to call with each amount done."""
    display = _display.get()
    return display(description, total) if display else nullcontext(lambda amount: None)


@contextmanager
def showing(display: Display | None) -> Iterator[None]:
    """Send the stages that start inside this context to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, as in `1 word` and `2,000 words`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    """Return the first few names for a message, and how many more there are."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed
