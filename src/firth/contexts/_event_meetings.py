"""Finding the places behind a count of any kind of context, by going through one word's events again."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import EventBatch
from firth.contexts._count import term_of, text_of, token_places
from firth.contexts._quotations import Meeting
from firth.contexts._recipe import UNITS, Recipe
from firth.corpus._lexicon import CorpusLexicon


class EventMeetings:
    """A recipe's text, made ready to count again. Making one reads the whole corpus, so keep it.

    - `events`: those of each of the recipe's contexts.
    - `numbers`: for each of those, a context's number by its label.
    - `counted(item)`: the positions of a word or token, and their events in each of the recipe's contexts.
    """

    def __init__(self, lexicon: CorpusLexicon, recipe: Recipe) -> None:
        self.lexicon = lexicon
        self.recipe = recipe
        self.text = text_of(lexicon, recipe)
        self.events = [context.events(self.text) for context in recipe.contexts]
        self.numbers = [{label: number for number, label in enumerate(events.context_labels)} for events in self.events]
        # An explanation asks about two items in turn.
        self.counted = lru_cache(2)(self._count)

    def meetings(self, item: str, context: str, slot: str) -> Iterator[Meeting]:
        """Yield the places where an item has a context: the closest first, and of those the earliest.

        An empty slot is any.
        """
        item, context, slot = self._as_counted(item, context, slot)
        positions, batches = self.counted(item)
        stretches = []
        for events, numbers, batch in zip(self.events, self.numbers, batches, strict=True):
            matching = np.flatnonzero(batch.contexts == numbers.get(context, -1))
            if slot:
                used_slots = np.unique(batch.slots[matching]).tolist()
                named_slots = [number for number in used_slots if events.slot_name(number) == slot]
                matching = matching[np.isin(batch.slots[matching], named_slots)]
            firsts, lasts = np.sort([positions[batch.origins[matching]], batch.partners[matching]], axis=0)
            stretches.append([lasts - firsts, firsts])
        for distance, first in np.unique(np.hstack(stretches), axis=1).T.tolist():
            segment, first_token = self.text.locate(first)
            _, last_token = self.text.locate(first + distance)
            yield Meeting(segment, first_token, last_token)

    def _as_counted(self, item: str, context: str, slot: str) -> tuple[str, str, str]:
        """Return a cell's item, context and slot as they were counted. Slots and units were transposed since."""
        if self.recipe.rows == "slots":
            head, _, relation = item.rpartition("|")
            return context, head, f"{relation}-of"
        if self.recipe.rows in UNITS:
            if item in self.numbers[0]:
                return context, item, ""
            unit, _, unit_slot = item.rpartition("|")
            return context, unit, unit_slot
        return item, context, slot

    def _count(self, item: str) -> tuple[Array, list[EventBatch]]:
        positions = self._positions(item)
        return positions, [events.at(positions) for events in self.events]

    def _positions(self, item: str) -> Array:
        """Return all the positions of a word, or the one of a token that is named like `bank@a.txt#2`."""
        word = item
        place = None
        at_sign = item.find("@", 1)
        if self.recipe.rows == "tokens" and at_sign >= 0:
            word = item[:at_sign]
            place = item[at_sign + 1 :]
        term = term_of(word, self.lexicon, self.text)
        if term is None:
            return np.empty(0, np.int64)
        positions = self.text.positions(term)
        if place is None:
            return positions
        return positions[[token_place == place for token_place in token_places(self.text, term)]]
