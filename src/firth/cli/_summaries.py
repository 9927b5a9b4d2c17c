"""The lines that say what a store or a space holds after a command has changed it."""

import shlex
import time
from pathlib import Path

import firth
from firth._base._report import note, plural, some
from firth.cli._terminal import say


def size_of(corpus: "firth.Corpus") -> str:
    """Return a phrase such as `2 documents, 8 tokens`."""
    index = corpus.store.index()
    return f"{plural(index.document_count, 'document')}, {plural(index.token_count, 'token')}"


def report_build(store: Path, corpus: "firth.Corpus", started: float, addendum: str = "") -> None:
    """Say what a new store holds, and how long it took. `started` is from `time.monotonic`."""
    say(f"Built {store} in {time.monotonic() - started:.1f} s: {size_of(corpus)}{addendum}.")


def report_change(store: Path, corpus: "firth.Corpus", addendum: str = "") -> None:
    """Say what a store holds now, and which of its spaces the change has left out of date."""
    say(f"{store} now has {size_of(corpus)}{addendum}.")
    stale_names = [space.name for space in corpus.spaces() if space.status == "out of date"]
    if stale_names:
        note(f"Out of date: {some(stale_names)}. To rebuild: firth spaces {shlex.quote(str(store))} --refresh")


def report_space(name: str, space: "firth.Space") -> None:
    """Say how large a new space is."""
    say(f"The space {name} has {plural(len(space), 'item')} in {plural(space.dimensions, 'dimension')}.")
