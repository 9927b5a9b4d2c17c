"""Finding the lines behind a count of any kind, by counting one word's contexts again."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import EventBatch
from firth.contexts._count import term_of, text_of, token_places
from firth.contexts._evidence import Meeting
from firth.contexts._recipe import UNITS, Recipe
from firth.contexts._tally import events_at
from firth.corpus._lexicon import CorpusLexicon


class Witness:
    def __init__(self, lexicon: CorpusLexicon, recipe: Recipe) -> None:
        self.lexicon, self.recipe, self.text = lexicon, recipe, text_of(lexicon, recipe)
        self.events = [context._events(self.text) for context in recipe.contexts]
        self.numbers = [{name: number for number, name in enumerate(events.contexts)} for events in self.events]
        self.counted = lru_cache(2)(self._count)

    def meetings(self, item: str, context: str, slot: str) -> Iterator[Meeting]:
        """Where the two stand together: the closest first, and of those the earliest. An empty slot is any."""
        if self.recipe.rows == "slots":
            head, _, relation = item.rpartition("|")
            item, context, slot = context, head, f"{relation}-of"
        elif self.recipe.rows in UNITS:
            name, _, slot = (item, "", "") if item in self.numbers[0] else item.rpartition("|")
            item, context = context, name
        positions, batches = self.counted(item)
        stretches = []
        for events, numbers, batch in zip(self.events, self.numbers, batches, strict=True):
            found = np.flatnonzero(batch.contexts == numbers.get(context, -1))
            if slot:
                wanted = [code for code in np.unique(batch.slots[found]).tolist() if events.slot_name(code) == slot]
                found = found[np.isin(batch.slots[found], wanted)]
            firsts, lasts = np.sort([positions[batch.which[found]], batch.partners[found]], axis=0)
            stretches.append([lasts - firsts, firsts])
        for gap, first in np.unique(np.hstack(stretches), axis=1).T.tolist():
            yield *self.text.locate(first), self.text.locate(first + gap)[1]

    def _count(self, item: str) -> tuple[Array, list[EventBatch]]:
        positions = self._positions(item)
        return positions, [events_at(events, positions) for events in self.events]

    def _positions(self, item: str) -> Array:
        word, place = (item, None)
        if self.recipe.rows == "tokens":
            word, place = item[: (at := item.index("@", 1))], item[at + 1 :]
        if (term := term_of(word, self.lexicon, self.text)) is None:
            return np.empty(0, np.int64)
        positions = self.text.positions(term)
        return positions if place is None else positions[[p == place for p in token_places(self.text, term)]]
