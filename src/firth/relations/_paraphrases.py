"""Patterns that mean alike because the same words fill them."""

from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, Strings
from firth.relations._rules import Rule, Rules
from firth.space._association import PPMI
from firth.space._measures import LinMeasure
from firth.space._model import Model
from firth.space._rows import Block, Rows
from firth.space._scoring import RowScorer


class Paraphraser:
    """DIRT: the geometric mean of Lin's similarity between two patterns' X slots, and that between their Y slots.

    The slots are the rows of one space: pattern `i` has row `i` for its first and row `size + i` for its second.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.size = rules, len(rules.codes)

    @classmethod
    def of(cls, rules: Rules) -> "Paraphraser":
        return rules.locator.index.memo.get((cls, rules.paths), lambda: cls(rules))

    @cached_property
    def _model(self) -> Model:
        from scipy import sparse

        rules, words = self.rules, self.rules.locator.content.labels
        shape, ones = (self.size, len(words)), np.ones(len(rules.owners), np.float32)
        halves = [
            sparse.csr_array((ones, fillers.astype(np.int32), rules.offsets), shape=shape) for fillers in rules.fillers
        ]
        rows = Rows.of(Strings.of([""] * (2 * self.size)), Block.of(sparse.vstack(halves, format="csr"), words))
        return Model.fit(rows, [PPMI(1)], "lin")

    def _slots(self, rule: Rule) -> tuple[int, int]:
        return rule.pattern + self.size * rule.is_reversed, rule.pattern + self.size * (not rule.is_reversed)

    def _slot_similarities(self, slot: int, others: Array) -> Array:
        scores: Array = RowScorer.of(self._model, LinMeasure(), [slot]).scores(others)[0]
        return np.nan_to_num(scores).clip(0)

    def similarities(self, rule: Rule, others: list[Rule]) -> Array:
        slots = np.array(list(map(self._slots, others)), np.int64).reshape(-1, 2).T
        x, y = map(self._slot_similarities, self._slots(rule), slots)
        found: Array = np.sqrt(x * y)
        return found

    def nearest(self, rule: Rule, k: int) -> list[tuple[Rule, float]]:
        every = np.arange(2 * self.size)
        x, y = (self._slot_similarities(slot, every) for slot in self._slots(rule))
        scores = np.sqrt(x * np.roll(y, self.size)) * np.tile(self.rules.is_relational, 2)
        scores[self._slots(rule)[0]] = 0
        best = np.argsort(-scores, kind="stable")[: min(k, np.count_nonzero(scores))].tolist()
        return [(Rule(slot % self.size, slot >= self.size), float(scores[slot])) for slot in best]

    def shared_fillers(self, rule: Rule, other: Rule, k: int) -> list[list[int]]:
        """For X and for Y, the words that add most to the similarity."""
        found = []
        for slots in zip(self._slots(rule), self._slots(other), strict=True):
            (a, a_weights), (b, b_weights) = map(self._model.rows.sparse_row, slots)
            words, in_a, in_b = np.intersect1d(a, b, return_indices=True)
            found.append(words[np.argsort(-np.minimum(a_weights[in_a], b_weights[in_b]), kind="stable")[:k]].tolist())
        return found

    def example(self, rule: Rule, other: Rule) -> int:
        """An instance of `other` whose fillers are most like those of `rule`."""
        own, *fillers = self.rules.instances(other)
        matrix: Any = self._model.matrix
        fit = sum(matrix[[slot]].toarray()[0][words] for slot, words in zip(self._slots(rule), fillers, strict=True))
        return int(own[np.argmax(fit)])
