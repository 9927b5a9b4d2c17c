"""A corpus as the text behind a space: it reads typed items, says why one has no row, and quotes lines."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from firth._base._errors import InputError, StoreError
from firth._base._report import note, plural
from firth.contexts._count import patterns_of, sub_corpus
from firth.contexts._event_meetings import EventMeetings
from firth.contexts._quotations import Meeting, quotation
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._window import plain_windows
from firth.contexts._window_meetings import window_meetings
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.space._source import Quotation
from firth.space._step import Step
from firth.text._fold import fold

OUT_OF_DATE = "This space is out of date: documents have changed. Refresh it: firth spaces STORE --refresh"
# How each kind of row but words is named.
_EXAMPLES = {
    "tokens": "WORD@ID#1",
    "documents": "their ids",
    "paragraphs": "ID#1",
    "sentences": "ID#1",
    "slots": "drink|obj",
    "pairs": "mason:stone",
}
_REMEMBERED_WORDS = 1 << 16


class CorpusSource:
    """The `Source` of a space that was counted from a corpus. It always quotes the corpus as it is now.

    - `current`: a function that returns the index as it is now.
    - `requested`: the recipe as it was asked for, and `min_count` the minimum count that this came to.
    - `revision`: that of the index which was counted.
    """

    def __init__(self, current: Callable[[], Index], recipe: Recipe, min_count: int, revision: int) -> None:
        self.current = current
        self.requested = recipe
        self.min_count = min_count
        self.revision = revision
        self.language = current().language
        self._last_seen_revision = revision
        self._word_keys = lru_cache(_REMEMBERED_WORDS)(CorpusLexicon(current(), recipe.terms).keys)
        self._index_and_lexicon: tuple[Index, CorpusLexicon] | None = None
        self._event_meetings: EventMeetings | None = None

    def keys(self, item: str) -> list[str]:
        """Return the keys that a typed item may have, likeliest first."""
        rows = self.requested.rows
        if rows in UNITS:
            return [item, item.strip()]
        if rows == "pairs":
            members = [" ".join(member.split()) for member in item.split(":")]
            return [fold(":".join(members), self.language)]
        word, suffix = self._word_and_suffix(item)
        return [key + suffix for key in self._word_keys(word)]

    def _word_and_suffix(self, item: str) -> tuple[str, str]:
        """Split an item into its word and what follows, such as a token's `@a.txt#2` or a slot's `|obj`."""
        cut = -1
        if self.requested.rows == "tokens":
            cut = item.find("@", 1)
        elif self.requested.rows == "slots":
            cut = item.rfind("|")
        if cut < 0:
            return item, ""
        return item[:cut], item[cut:].strip()

    def _lexicon(self) -> CorpusLexicon:
        """Return the lexicon of the documents that the recipe picks now. It is kept until the index changes."""
        index = self.current()
        remembered = self._index_and_lexicon  # Read once, since another thread may replace it.
        if not remembered or remembered[0] is not index:
            remembered = index, CorpusLexicon(sub_corpus(index, self.requested.where), self.requested.terms)
            self._index_and_lexicon = remembered
        return remembered[1]

    def why_absent(self, item: str) -> str:
        """Return why an item has no row, in a few words."""
        lexicon = self._lexicon()
        recipe = self.requested
        if recipe.rows != "words":
            return f"absent (the items are {recipe.rows}, named like {_EXAMPLES[recipe.rows]})"
        matches = lexicon.find(item)
        frequency, _ = frequency_of(matches)
        if not frequency:
            return "outside the sub-corpus" if recipe.where and self._occurs_anywhere(item) else "absent"
        if lexicon.is_stop_word(item):
            return "stop word"
        if frequency < self.min_count:
            return f"too rare ({plural(frequency, 'occurrence')}; the minimum is {self.min_count})"
        if recipe.targets and not any(self.keys(item) == self.keys(target) for target in recipe.targets):
            return "not a target"
        if all(in_segment.ends[0] > in_segment.starts[0] for in_segment in matches):
            return "not one term (see --phrases)"
        if lexicon.index.revision != self.revision:
            return "new since the space was built"
        return "too rare outside longer terms"

    def _occurs_anywhere(self, item: str) -> bool:
        frequency, _ = frequency_of(CorpusLexicon(self.current(), self.requested.terms).find(item))
        return frequency > 0

    def quote(self, item: str, context: str, slot: str, *, is_counted: bool) -> Quotation | None:
        """Return the best line in which the item has the context, or None. The arguments are as for `meetings`."""
        recipe = self.requested
        if recipe.rows == "pairs":
            return patterns_of(recipe).quote_pair(self._lexicon().index, recipe.terms.form, item, context)
        for meeting in self.meetings(item, context, slot, is_counted=is_counted):
            return quotation(meeting.segment, meeting.first, meeting.last)
        return None

    def meetings(self, item: str, context: str, slot: str, *, is_counted: bool = True) -> Iterable[Meeting]:
        """Return the places where the item has the context, closest first. An empty slot is any.

        `is_counted` says that the counts show such a place. If not, only one strictly within a plain window will do.
        """
        lexicon = self._lexicon()
        if self.is_plain:
            windows = plain_windows(self.requested.contexts)
            return window_meetings(lexicon.find(item), lexicon.find(context), windows, stretched=is_counted)
        if not self._event_meetings or self._event_meetings.lexicon is not lexicon:
            try:
                self._event_meetings = EventMeetings(lexicon, self.requested)
            except InputError:  # The documents with the parses or the column have been removed.
                return ()
        return self._event_meetings.meetings(item, context, slot) if is_counted else ()

    @property
    def is_plain(self) -> bool:
        """Whether the rows are words, and the contexts are all plain windows."""
        recipe = self.requested
        return recipe.rows == "words" and len(plain_windows(recipe.contexts)) == len(recipe.contexts)

    def warn_if_stale(self) -> None:
        """Say, once for each change, that the documents are not those that were counted."""
        with suppress(StoreError):  # A space that is already open can answer without its store.
            revision = self.current().revision
            if revision != self._last_seen_revision:
                self._last_seen_revision = revision
                note(OUT_OF_DATE)

    def recipe(self, steps: Sequence[Step], measure: str) -> Recipe:
        """Return the recipe that counts this way, with its minimum count written out, and then takes these steps."""
        terms = replace(self.requested.terms, min_count=self.min_count)
        return replace(self.requested, terms=terms, steps=steps, measure=measure)
