"""A corpus, as the text behind a space."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from firth._errors import InputError, StoreError
from firth._report import note, plural
from firth._tasks import release_memory
from firth.contexts._evidence import nearest_line
from firth.contexts._recipe import Recipe
from firth.contexts._window import count_windows
from firth.corpus._index import Index
from firth.corpus._lexicon import Lexicon, frequency_of
from firth.corpus._stream import term_stream
from firth.space._rows import Rows
from firth.space._source import Quotation
from firth.space._step import Step


def selected(index: Index, where: str | Sequence[str]) -> Index:
    if not where:
        return index
    from firth.corpus._where import select

    return select(index, where)


def count(index: Index, recipe: Recipe) -> tuple[Rows, int]:
    """The recipe's counts, and the minimum count that was used."""
    chosen = selected(index, recipe.where)
    if not chosen.token_count:
        where = f" where {' and '.join(recipe.where)}" if recipe.where else ""
        raise InputError(f"There are no words to count{where}.")
    stream = term_stream(Lexicon(chosen, recipe.terms))
    for segment in chosen.segments:
        segment.pack.release()
    release_memory()
    return count_windows(stream, recipe.contexts), stream.min_count


class CorpusSource:
    """Always quotes the corpus as it is now, which `current` gives; `revision` is the one that was counted."""

    def __init__(self, current: Callable[[], Index], recipe: Recipe, min_count: int, revision: int) -> None:
        self.current, self.requested, self.min_count, self.revision = current, recipe, min_count, revision
        self._warned_of = revision
        self.language = current().language
        self.keys = lru_cache(1 << 16)(Lexicon(current(), recipe.terms).keys)
        self._last: tuple[Index, Lexicon] | None = None

    def _lexicon(self) -> Lexicon:
        index, last = self.current(), self._last
        if not last or last[0] is not index:
            last = self._last = index, Lexicon(selected(index, self.requested.where), self.requested.terms)
        return last[1]

    def why_absent(self, item: str) -> str:
        lexicon = self._lexicon()
        frequency, _ = frequency_of(lexicon.find(item))
        if not frequency:
            return "absent"
        if lexicon.is_stop_word(item):
            return "stop word"
        if frequency < self.min_count:
            return f"too rare ({plural(frequency, 'occurrence')}; the minimum is {self.min_count})"
        if all(matches.ends[0] > matches.starts[0] for matches in lexicon.find(item)):
            return "not one term (see --phrases)"
        if lexicon.index.revision != self.revision:
            return "new since the space was built"
        return "too rare outside longer terms"

    def quote(self, item: str, context: str, *, is_counted: bool) -> Quotation | None:
        lexicon = self._lexicon()
        return nearest_line(lexicon.find(item), lexicon.find(context), self.requested.contexts, anywhere=is_counted)

    def warn_if_stale(self) -> None:
        with suppress(StoreError):  # A space that is already open can answer without its store.
            if (revision := self.current().revision) != self._warned_of:
                self._warned_of = revision
                note("This space is out of date: documents have changed. Refresh it: firth spaces STORE --refresh")

    def recipe(self, steps: Sequence[Step]) -> Recipe:
        return replace(self.requested, terms=replace(self.requested.terms, min_count=self.min_count), steps=steps)
