"""A corpus, as the text behind a space."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from firth._base._errors import InputError, StoreError
from firth._base._report import note, plural
from firth.contexts._count import patterns_of, selected
from firth.contexts._evidence import Meeting, meetings, quotation
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._window import Window
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.space._source import Quotation
from firth.space._step import Step
from firth.text._fold import fold

if TYPE_CHECKING:
    from firth.contexts._witness import Witness

OUT_OF_DATE = "This space is out of date: documents have changed. Refresh it: firth spaces STORE --refresh"
_EXAMPLES = {
    "tokens": "WORD@ID#1",
    "documents": "their ids",
    "paragraphs": "ID#1",
    "sentences": "ID#1",
    "slots": "drink|obj",
    "pairs": "mason:stone",
}


class CorpusSource:
    """Always quotes the corpus as it is now, which `current` gives; `revision` is the one that was counted."""

    def __init__(self, current: Callable[[], Index], recipe: Recipe, min_count: int, revision: int) -> None:
        self.current, self.requested, self.min_count, self.revision = current, recipe, min_count, revision
        self._warned_of = revision
        self.language = current().language
        self._word_keys = lru_cache(1 << 16)(CorpusLexicon(current(), recipe.terms).keys)
        self._last: tuple[Index, CorpusLexicon] | None = None
        self._witness: Witness | None = None

    def keys(self, item: str) -> list[str]:
        if self.requested.rows == "pairs":
            return [fold(":".join(" ".join(member.split()) for member in item.split(":")), self.language)]
        word, rest = self._parts(item)
        return [item, item.strip()] if word is None else [key + rest for key in self._word_keys(word)]

    def _parts(self, item: str) -> tuple[str | None, str]:
        """The word in an item, if it has one, and what follows it."""
        if self.requested.rows in UNITS:
            return None, item
        at = {"tokens": item.find("@", 1), "slots": item.rfind("|")}.get(self.requested.rows, -1)
        return (item, "") if at < 0 else (item[:at], item[at:].strip())

    def _lexicon(self) -> CorpusLexicon:
        index, last = self.current(), self._last
        if not last or last[0] is not index:
            last = self._last = index, CorpusLexicon(selected(index, self.requested.where), self.requested.terms)
        return last[1]

    def why_absent(self, item: str) -> str:
        lexicon, rows = self._lexicon(), self.requested.rows
        if rows != "words":
            return f"absent (the items are {rows}, named like {_EXAMPLES[rows]})"
        frequency, _ = frequency_of(lexicon.find(item))
        if not frequency:
            is_elsewhere = (
                self.requested.where and frequency_of(CorpusLexicon(self.current(), lexicon.terms).find(item))[0]
            )
            return "outside the sub-corpus" if is_elsewhere else "absent"
        if lexicon.is_stop_word(item):
            return "stop word"
        if frequency < self.min_count:
            return f"too rare ({plural(frequency, 'occurrence')}; the minimum is {self.min_count})"
        if (targets := self.requested.targets) and not any(self.keys(item) == self.keys(word) for word in targets):
            return "not a target"
        if all(matches.ends[0] > matches.starts[0] for matches in lexicon.find(item)):
            return "not one term (see --phrases)"
        if lexicon.index.revision != self.revision:
            return "new since the space was built"
        return "too rare outside longer terms"

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        if (recipe := self.requested).rows == "pairs":
            return patterns_of(recipe)._quote(self._lexicon().index, recipe.terms.form, item, context)
        return next((quotation(*own) for own in self.meetings(item, context, slot, is_counted=is_counted)), None)

    def meetings(self, item: str, context: str, slot: str, *, is_counted: bool = True) -> Iterable[Meeting]:
        lexicon, recipe = self._lexicon(), self.requested
        if self.is_plain:
            windows = [kind for kind in recipe.contexts if isinstance(kind, Window)]
            return meetings(lexicon.find(item), lexicon.find(context), windows, anywhere=is_counted)
        from firth.contexts._witness import Witness

        if not self._witness or self._witness.lexicon is not lexicon:
            try:
                self._witness = Witness(lexicon, recipe)
            except InputError:  # The documents with the parses or the column have been removed.
                return ()
        return self._witness.meetings(item, context, slot) if is_counted else ()

    @property
    def is_plain(self) -> bool:
        """Whether rows and contexts are just words near each other."""
        recipe = self.requested
        return recipe.rows == "words" and all(isinstance(kind, Window) and kind.is_plain for kind in recipe.contexts)

    def warn_if_stale(self) -> None:
        with suppress(StoreError):  # A space that is already open can answer without its store.
            if (revision := self.current().revision) != self._warned_of:
                self._warned_of = revision
                note(OUT_OF_DATE)

    def recipe(self, steps: Sequence[Step], measure: str) -> Recipe:
        terms = replace(self.requested.terms, min_count=self.min_count)
        return replace(self.requested, terms=terms, steps=steps, measure=measure)
