"""Patterns that mean alike because the same words fill them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, Strings
from firth.relations._rows import Paraphrase
from firth.relations._rules import Rule, Rules
from firth.space._association import PPMI
from firth.space._measures import LinMeasure
from firth.space._model import Model
from firth.space._rows import Block, Rows
from firth.space._scoring import RowScorer

_FILLERS_SHOWN = 3


class Paraphraser:
    """DIRT: the geometric mean of Lin's similarity between two patterns' X slots, and that between their Y slots.

    The slots are the rows of one space: pattern `i` has row `i` for its first and row `size + i` for its second.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.size = len(rules.codes)

    @classmethod
    def of(cls, rules: Rules) -> "Paraphraser":
        """Return the paraphraser for these rules, which all callers share."""
        return rules.locator.index.memo.get((cls, rules.paths), lambda: cls(rules))

    @cached_property
    def _model(self) -> Model:
        """The space of slots × the words that fill them, weighted by PPMI."""
        from scipy import sparse

        rules = self.rules
        words = rules.locator.content.labels
        ones = np.ones(len(rules.owners), np.float32)
        halves = [
            sparse.csr_array((ones, fillers.astype(np.int32), rules.offsets), shape=(self.size, len(words)))
            for fillers in rules.fillers
        ]
        rows = Rows.of(Strings.of([""] * (2 * self.size)), Block.of(sparse.vstack(halves, format="csr"), words))
        return Model.fit(rows, [PPMI(1)], "lin")

    def _slots(self, rule: Rule) -> tuple[int, int]:
        """Return the rows of the rule's X slot and of its Y slot."""
        first = rule.pattern
        second = rule.pattern + self.size
        return (second, first) if rule.is_reversed else (first, second)

    def _slot_similarities(self, slot: int, others: Array) -> Array:
        scores: Array = RowScorer.of(self._model, LinMeasure(), [slot]).scores(others)[0]
        return np.nan_to_num(scores).clip(0)

    def similarities(self, rule: Rule, others: list[Rule]) -> Array:
        """Return the rule's similarity with each of the others."""
        x, y = self._slots(rule)
        other_xs, other_ys = np.array([self._slots(other) for other in others], np.int64).reshape(-1, 2).T
        similarities: Array = np.sqrt(self._slot_similarities(x, other_xs) * self._slot_similarities(y, other_ys))
        return similarities

    def nearest(self, rule: Rule, k: int) -> list[tuple[Rule, float]]:
        """Return the `k` other rules that are most like this one, in either direction, with their similarities."""
        x, y = self._slots(rule)
        all_slots = np.arange(2 * self.size)
        # A rule is numbered by its X slot. Rolling by `size` puts the score of its Y slot in the same place.
        like_x = self._slot_similarities(x, all_slots)
        like_y = np.roll(self._slot_similarities(y, all_slots), self.size)
        scores = np.sqrt(like_x * like_y) * np.tile(self.rules.is_relational, 2)
        scores[x] = 0
        best = np.argsort(-scores, kind="stable")[: min(k, np.count_nonzero(scores))].tolist()
        return [(Rule(slot % self.size, slot >= self.size), float(scores[slot])) for slot in best]

    def paraphrases(self, rule: Rule, k: int) -> Iterator[Paraphrase]:
        """Yield the `k` nearest rules as rows, each with the fillers that it shares with this one, and a line."""
        rules = self.rules
        x, y = self._slots(rule)
        for other, similarity in self.nearest(rule, k):
            other_x, other_y = self._slots(other)
            line = rules.quote(self._example(rule, other))
            yield Paraphrase(
                pattern=rules.label(other),
                similarity=similarity,
                frequency=rules.frequency(other),
                x=self._shared_fillers(x, other_x),
                y=self._shared_fillers(y, other_y),
                id=line.id,
                line=line.text,
            )

    def _shared_fillers(self, slot: int, other: int) -> list[str]:
        """Return the few words that add most to the similarity of two slots."""
        words, weights = self._model.rows.sparse_row(slot)
        other_words, other_weights = self._model.rows.sparse_row(other)
        shared, here, there = np.intersect1d(words, other_words, return_indices=True)
        best = np.argsort(-np.minimum(weights[here], other_weights[there]), kind="stable")[:_FILLERS_SHOWN]
        return [self.rules.locator.content.labels[word] for word in shared[best].tolist()]

    def _example(self, rule: Rule, other: Rule) -> int:
        """Return the instance of `other` whose fillers have the most weight in the slots of `rule`."""
        instances, x_words, y_words = self.rules.instances(other)
        x_weights, y_weights = self._model.matrix[list(self._slots(rule))].toarray()
        return int(instances[np.argmax(x_weights[x_words] + y_weights[y_words])])
