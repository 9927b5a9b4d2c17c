"""The company that one word keeps: its contexts by grammatical relation, and the lines where it has a context."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from firth._base._errors import InputError
from firth.contexts import Dependencies
from firth.contexts._evidence import Meeting, is_one_line
from firth.contexts._recipe import Recipe
from firth.contexts._source import CorpusSource
from firth.contexts._window import Window
from firth.contexts._witness import Witness
from firth.corpus._collocations import Collocation, ranked
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._matching import Matches


def by_relation(lexicon: CorpusLexicon, word: str, k: int, least: int) -> list[Collocation]:
    """The `k` best in each relation, from the commonest relation down. Their logDice is by its uses of the word."""
    if not lexicon.index.token_count:
        return []
    witness = _parses(lexicon)
    (events,), (_, (batch,)), stream = witness.events, witness.counted(word), witness.text.stream
    slots, sizes = np.unique(batch.slots, return_counts=True)
    rows = []
    for size, name, slot in sorted(zip(-sizes, map(events.slot_name, slots.tolist()), slots, strict=True)):
        found = batch.contexts[(batch.slots == slot) & (batch.contexts < len(stream.labels))]
        best = ranked(stream, *np.unique(found, return_counts=True), -size, least)[:k]
        rows += [replace(row, context=f"{row.context}|{name}") for row in best]
    return rows


def with_context(
    lexicon: CorpusLexicon, recipe: Recipe | None, item: str, label: str, window: int | None
) -> Iterator[Matches]:
    """`label` is a context as `explain` or `collocations` names it. A `window` stands in for the recipe's contexts."""
    if window or not recipe:
        recipe, window = Recipe(contexts=[Window(window or 5, within="sentence")]), window or 5
    recipe = replace(recipe, terms=lexicon.terms, where=())
    if recipe.rows == "pairs":
        raise InputError("For the lines of a pair, use: firth relations patterns")
    source = CorpusSource(lambda: lexicon.index, recipe, 0, lexicon.index.revision)
    context, _, slot = label.partition("|") if "|" in label[1:] else (label, "", "")
    found: Iterable[Meeting]
    if source.is_plain:
        found = (
            _parses(lexicon).meetings(item, context, slot)
            if slot
            else source.meetings(item, label, "", is_counted=not window)
        )
    else:
        witness = lexicon.index.memo.get((Witness, recipe), lambda: Witness(lexicon, recipe))
        is_whole = any(label in numbers for numbers in witness.numbers)
        found = witness.meetings(item, *((label, "") if is_whole else (context, slot)))
    for segment, first, last in found:
        yield Matches(segment, np.array([first]), np.array([last if is_one_line(segment, first, last) else first]))


def _parses(lexicon: CorpusLexicon) -> Witness:
    recipe = Recipe(contexts=[Dependencies()], terms=lexicon.terms)
    return lexicon.index.memo.get((Witness, recipe), lambda: Witness(lexicon, recipe))
