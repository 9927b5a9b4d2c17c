"""The company that one word keeps: its contexts by grammatical relation, and the lines where it has a context."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from firth._base._errors import InputError
from firth.contexts import Dependencies
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._event_meetings import EventMeetings
from firth.contexts._quotations import Meeting, is_one_line
from firth.contexts._recipe import Recipe
from firth.contexts._window import Window
from firth.corpus._collocations import Collocation, ranked
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.corpus._matching import Matches

_USUAL_WINDOW = 5


def by_relation(lexicon: CorpusLexicon, word: str, k: int, least: int) -> list[Collocation]:
    """Return the word's `k` best collocates in each grammatical relation, from the commonest relation down.

    A collocate must be seen at `least` so many times. Its logDice is by the word's uses in that relation.
    """
    if not lexicon.index.token_count:
        return []
    finder = _event_meetings(lexicon, Recipe(contexts=[Dependencies()], terms=lexicon.terms))
    stream = finder.text.stream
    (events,) = finder.events
    _, (batch,) = finder.counted(word)
    slots, uses = np.unique(batch.slots, return_counts=True)
    uses_of_slot = dict(zip(slots.tolist(), uses, strict=True))
    rows = []
    for slot in sorted(uses_of_slot, key=lambda slot: (-uses_of_slot[slot], events.slot_name(slot))):
        collocates = batch.contexts[(batch.slots == slot) & (batch.contexts < len(stream.labels))]
        terms, counts = np.unique(collocates, return_counts=True)
        best = ranked(stream, terms, counts, uses_of_slot[slot], least)[:k]
        rows += [replace(row, context=f"{row.context}|{events.slot_name(slot)}") for row in best]
    return rows


def why_no_collocations(lexicon: CorpusLexicon, word: str) -> str:
    """Return what the word is, if it has no collocations: `a stop word`, `too rare` or `absent`."""
    if lexicon.is_stop_word(word):
        return "a stop word"
    frequency, _ = frequency_of(lexicon.find(word))
    return "too rare" if frequency else "absent"


def with_context(
    lexicon: CorpusLexicon, recipe: Recipe | None, item: str, label: str, window: int | None
) -> Iterator[Matches]:
    """Yield the places where an item has a context, closest first.

    `label` is the context as `explain` or `collocations` names it. A `window` stands in for the recipe's contexts.
    """
    if window or not recipe:
        window = window or _USUAL_WINDOW
        recipe = Recipe(contexts=[Window(window, within="sentence")])
    recipe = replace(recipe, terms=lexicon.terms, where=())
    if recipe.rows == "pairs":
        raise InputError("For the lines of a pair, use: firth relations patterns")
    for segment, first, last in _meetings(lexicon, recipe, item, label, is_counted=not window):
        end = last if is_one_line(segment, first, last) else first
        yield Matches(segment, np.array([first]), np.array([end]))


def _meetings(lexicon: CorpusLexicon, recipe: Recipe, item: str, label: str, *, is_counted: bool) -> Iterable[Meeting]:
    context, _, slot = label.partition("|") if "|" in label[1:] else (label, "", "")
    source = CorpusSource(lambda: lexicon.index, recipe, 0, lexicon.index.revision)
    if source.is_plain and not slot:
        return source.meetings(item, label, "", is_counted=is_counted)
    if source.is_plain:  # The slot is a grammatical relation, as `by_relation` gives it.
        parses = Recipe(contexts=[Dependencies()], terms=lexicon.terms)
        return _event_meetings(lexicon, parses).meetings(item, context, slot)
    finder = _event_meetings(lexicon, recipe)
    if any(label in numbers for numbers in finder.numbers):  # The bar is part of the context's own name.
        return finder.meetings(item, label, "")
    return finder.meetings(item, context, slot)


def _event_meetings(lexicon: CorpusLexicon, recipe: Recipe) -> EventMeetings:
    return lexicon.index.memo.get((EventMeetings, recipe), lambda: EventMeetings(lexicon, recipe))
