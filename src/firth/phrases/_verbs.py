"""What the corpus says of each verb: its forms, and the nouns that it takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts._evidence import quotation
from firth.contexts._space_text import SpaceText, Spans
from firth.phrases.syntax._classes import Classes
from firth.phrases.syntax._clauses import guessed_clauses, has_parses, parsed_clauses
from firth.space._source import Quotation

SUBJECT, VERB, OBJECT = range(3)
_FARTHEST = np.iinfo(np.int8).max


@dataclass(frozen=True)
class Uses:
    """For each use of a verb, its segment's number; and the positions and the rows of its subject, itself and its
    object. What it lacks is -1.
    """

    segments: Array
    positions: Array
    rows: Array

    def fillers(self, slot: int) -> tuple[Array, Array]:
        """The rows in a slot, with their counts."""
        return np.unique(self.rows[self.rows[:, slot] >= 0, slot], return_counts=True)

    def spans(self, slot: int) -> Spans:
        """From the verb to its filler, whichever comes first."""
        both = self.positions[:, [VERB, slot]]
        return Spans(self.segments, both.min(axis=1), both.max(axis=1))


class Verbs:
    """Clauses come from parses. Where English text has none, they are guessed."""

    def __init__(self, text: SpaceText) -> None:
        self.text, self.index = text, text.index
        self.of_family = lru_cache(256)(self._of_family)
        self.vector = lru_cache(1 << 14)(self._vector)

    @property
    def source(self) -> str:
        if any(map(has_parses, self.index.segments)):
            return "parsed"
        return "guessed" if self.index.language == "en" else ""

    @cached_property
    def table(self) -> dict[str, Array]:
        """Clauses by their verbs' `families`. `verbs` count through all segments, and `arguments` from their verb."""
        return self.index.cached(("clauses", self.text.locator.analyser.settings), self._find)

    @cached_property
    def _starts(self) -> Array:
        return offsets_of([len(segment.tokens) for segment in self.index.segments])

    def _find(self) -> dict[str, Array]:
        classes, known = Classes(self.index), self.text.families
        if not all(map(has_parses, self.index.segments)) and self.index.language == "en":
            classes.shares([])  # Once, and not in each thread.

        def of_segment(number: int) -> tuple[Array, Array, Array]:
            segment = self.index.segments[number]
            found = parsed_clauses(segment) if has_parses(segment) else guessed_clauses(segment, classes)
            places = np.column_stack([found.subjects, found.objects])
            steps = places - found.verbs[:, None]
            steps *= (places >= 0) & (np.abs(steps) <= _FARTHEST)
            kept = steps.any(axis=1) & segment.live_mask[segment.documents_at(found.verbs)]
            verbs = found.verbs[kept]
            return known[number][segment.tokens[:][verbs]], verbs + self._starts[number], steps[kept].astype(np.int8)

        usable = [
            n for n, segment in enumerate(self.index.segments) if has_parses(segment) or self.index.language == "en"
        ]
        with stage("Finding subjects and objects"):
            nothing = np.empty(0, np.uint64), np.empty(0, np.int64), np.empty((0, 2), np.int8)
            families, verbs, arguments = map(np.concatenate, zip(nothing, *run(of_segment, usable), strict=True))
        order, (distinct, counts) = np.argsort(families, kind="stable"), np.unique(families, return_counts=True)
        return {
            "families": distinct,
            "offsets": offsets_of(counts),
            "verbs": verbs[order],
            "arguments": arguments[order],
        }

    def uses(self, verb: str) -> Uses:
        return self.of_family(self.text.family(verb))

    def _of_family(self, family: int) -> Uses:
        low, high = (self.table["families"].searchsorted(np.uint64(family), side) for side in ("left", "right"))
        return self._uses(slice(*self.table["offsets"][[low, high]]))

    def all_uses(self) -> Iterator[Uses]:
        for start in range(0, len(self.table["verbs"]), 1 << 20):
            yield self._uses(slice(start, start + (1 << 20)))

    def _uses(self, part: slice) -> Uses:
        verbs, steps = self.table["verbs"][part], self.table["arguments"][part]
        segments = self._starts.searchsorted(verbs, "right") - 1
        verbs = verbs - self._starts[segments]
        subjects, objects = np.where(steps, verbs[:, None] + steps, -1).T
        positions = np.column_stack([subjects, verbs, objects])
        return Uses(segments, positions, self.text.rows(segments, positions))

    def _vector(self, verb: str) -> Array:
        """Of all its forms, as far as they are used as verbs: *show* alone is mostly a noun. Zeros for no verb."""
        rows, counts = self.uses(verb).fillers(VERB)
        vector: Array = unit((counts**0.3 @ self.text.words.units(rows))[None])[0]
        return vector

    def line(self, uses: Uses, slot: int, row: int) -> Quotation:
        """The tightest use with this filler."""
        having = np.flatnonzero(uses.rows[:, slot] == row)
        at = having[np.abs(uses.positions[having, slot] - uses.positions[having, VERB]).argmin()]
        return quotation(self.index.segments[uses.segments[at]], *sorted(uses.positions[at, [slot, VERB]].tolist()))
