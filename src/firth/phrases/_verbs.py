"""What the corpus says of each verb: its forms, and the nouns that it takes.

A *slot* is a verb's subject or its object, and a *filler* is a noun seen there. A *family* is a word with its forms.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from firth._base._arrays import Array, offsets_of, unit
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts._quotations import quotation
from firth.contexts._space_text import SpaceText, Spans
from firth.phrases.syntax._corpus_clauses import guessed_clauses, has_parses, parsed_clauses
from firth.phrases.syntax._word_classes import WordClasses
from firth.space._source import Quotation

SUBJECT, VERB, OBJECT = range(3)
# An argument's distance from its verb is kept in a byte. One that lies farther is left out.
_FARTHEST = np.iinfo(np.int8).max
_USES_IN_A_BATCH = 1 << 20
# A form weighs its count to this power in the verb's vector.
_FORM_DAMPING = 0.3
_REMEMBERED_USES = 256
_REMEMBERED_VECTORS = 1 << 14


@dataclass(frozen=True)
class VerbUses:
    """Uses of verbs, with a row in each array for a use.

    `segments` has its segment's number. `positions` in that segment, and `rows` in the word space, have the columns
    SUBJECT, VERB and OBJECT, with -1 for what it lacks.
    """

    segments: Array
    positions: Array
    rows: Array

    def fillers(self, slot: int) -> tuple[Array, Array]:
        """Return the distinct rows of the words in this slot, and their counts."""
        return np.unique(self.rows[self.rows[:, slot] >= 0, slot], return_counts=True)

    def spans(self, slot: int) -> Spans:
        """Return each use's run of tokens between the verb and its filler, whichever comes first."""
        ends = self.positions[:, [VERB, slot]]
        return Spans(self.segments, ends.min(axis=1), ends.max(axis=1))


class Verbs:
    """The clauses of a text. They come from its parses. Where English text has none, they are guessed."""

    def __init__(self, text: SpaceText) -> None:
        self.text = text
        self.index = text.index
        self.uses_of_family = lru_cache(_REMEMBERED_USES)(self._uses_of_family)
        self.vector = lru_cache(_REMEMBERED_VECTORS)(self._vector)

    @property
    def has_clauses(self) -> bool:
        """Whether any can be found: the text is English, or has parses."""
        return self.index.language == "en" or any(map(has_parses, self.index.segments))

    @cached_property
    def table(self) -> dict[str, Array]:
        """Every clause that has a subject or an object, grouped by its verb's family.

        - `families`: the distinct families, sorted, and `offsets`: where the clauses of each start.
        - `verbs`: each verb's position, counted through all the segments.
        - `arguments`: two columns, with the steps from the verb to its subject and to its object, or 0 for none.
        """
        return self.index.cached(("clauses", self.text.locator.analyser.settings), self._make_table)

    @cached_property
    def _segment_starts(self) -> Array:
        return offsets_of([len(segment.tokens) for segment in self.index.segments])

    def _make_table(self) -> dict[str, Array]:
        families, verbs, arguments = self._find_clauses()
        order = np.argsort(families, kind="stable")
        distinct, counts = np.unique(families, return_counts=True)
        return {
            "families": distinct,
            "offsets": offsets_of(counts),
            "verbs": verbs[order],
            "arguments": arguments[order],
        }

    def _find_clauses(self) -> tuple[Array, Array, Array]:
        """Return each clause's family, verb and arguments, as in `table` but in the corpus's order."""
        segments = self.index.segments
        is_english = self.index.language == "en"
        classes = WordClasses(self.index)
        families_of_forms = self.text.families
        if is_english and not all(map(has_parses, segments)):
            # This counts the classes now, so that each thread need not.
            classes.shares([])

        def clauses_in(number: int) -> tuple[Array, Array, Array]:
            segment = segments[number]
            clauses = parsed_clauses(segment) if has_parses(segment) else guessed_clauses(segment, classes)
            positions = np.column_stack([clauses.subjects, clauses.objects])
            steps = positions - clauses.verbs[:, None]
            steps[(positions < 0) | (np.abs(steps) > _FARTHEST)] = 0
            is_kept = steps.any(axis=1) & segment.live_mask[segment.documents_at(clauses.verbs)]
            verbs = clauses.verbs[is_kept]
            families = families_of_forms[number][segment.tokens[:][verbs]]
            return families, verbs + self._segment_starts[number], steps[is_kept].astype(np.int8)

        usable = [number for number, segment in enumerate(segments) if is_english or has_parses(segment)]
        families = [np.empty(0, np.uint64)]
        verbs = [np.empty(0, np.int64)]
        arguments = [np.empty((0, 2), np.int8)]
        with stage("Finding subjects and objects"):
            for segment_families, segment_verbs, segment_arguments in run(clauses_in, usable):
                families.append(segment_families)
                verbs.append(segment_verbs)
                arguments.append(segment_arguments)
        return np.concatenate(families), np.concatenate(verbs), np.concatenate(arguments)

    def uses(self, verb: str) -> VerbUses:
        """Return the uses of all the verb's forms."""
        return self.uses_of_family(self.text.family(verb))

    def _uses_of_family(self, family: int) -> VerbUses:
        families = self.table["families"]
        start = self.table["offsets"][families.searchsorted(np.uint64(family), "left")]
        end = self.table["offsets"][families.searchsorted(np.uint64(family), "right")]
        return self._uses_in(slice(start, end))

    def all_uses(self) -> Iterator[VerbUses]:
        """Yield the uses of every verb, in batches."""
        for start in range(0, len(self.table["verbs"]), _USES_IN_A_BATCH):
            yield self._uses_in(slice(start, start + _USES_IN_A_BATCH))

    def _uses_in(self, clauses: slice) -> VerbUses:
        verbs = self.table["verbs"][clauses]
        steps = self.table["arguments"][clauses]
        segments = self._segment_starts.searchsorted(verbs, "right") - 1
        verbs = verbs - self._segment_starts[segments]
        subjects, objects = np.where(steps, verbs[:, None] + steps, -1).T
        positions = np.column_stack([subjects, verbs, objects])
        return VerbUses(segments, positions, self.text.rows(segments, positions))

    def _vector(self, verb: str) -> Array:
        """Return the unit mean of the verb's forms, as far as each is used as a verb, or zeros if none is.

        One form would mislead: *show* alone is mostly a noun.
        """
        rows, counts = self.uses(verb).fillers(VERB)
        total = counts**_FORM_DAMPING @ self.text.words.units(rows)
        vector: Array = unit(total[None])[0]
        return vector

    def line(self, uses: VerbUses, slot: int, row: int) -> Quotation:
        """Return the line of text in which the filler with this row stands nearest to its verb."""
        with_filler = np.flatnonzero(uses.rows[:, slot] == row)
        distances = np.abs(uses.positions[with_filler, slot] - uses.positions[with_filler, VERB])
        use = with_filler[distances.argmin()]
        first, last = sorted(uses.positions[use, [slot, VERB]].tolist())
        return quotation(self.index.segments[uses.segments[use]], first, last)
