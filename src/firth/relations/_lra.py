"""Latent relational analysis (Turney 2006)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._base._report import quiet, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.contexts.pairs._members import Pair
from firth.contexts.pairs._patterns import Patterns, pair_rows, with_reverses
from firth.read._wordnet import WordNet, read_wordnet
from firth.relations._evidence import PairEvidence
from firth.relations._methods import PairScorer, PatternShare, RelationMethod, shared_patterns
from firth.space._model import Model
from firth.space._retrieval_weights import LogEntropy
from firth.space._sparse import side_by_side
from firth.space._svd import SVD

_WORDS_AT_ONCE = 256


@dataclass(frozen=True)
class LRA(RelationMethod):
    """Latent relational analysis, fitted to the pairs that are given.

    Each member is swapped in turn for its `alternates` nearest words in the `thesaurus`, and the `kept` commonest of
    those pairs join the original. Their phrases, with `least` to `most` words between, give patterns with wildcards.
    The `patterns` that most pairs have are columns, in both orders; each pair has a row in both orders too. After
    log-entropy and SVD, the similarity is the mean of those cosines between two pairs' versions that are at least
    the originals' cosine.
    """

    _spec = "lra"

    dimensions: int = 300
    _: KW_ONLY
    alternates: int = 10
    kept: int = 3
    thesaurus: Literal["space", "wordnet"] = "space"
    least: int = 1
    most: int = 3
    patterns: int = 4000

    def __post_init__(self) -> None:
        SVD(self.dimensions)
        self._patterns()
        self.check_number("alternates", 0, 100, whole=True)
        self.check_number("kept", 0, 20, whole=True)
        self.check_choice("thesaurus", ("space", "wordnet"))

    def _patterns(self) -> Patterns:
        return Patterns(least=self.least, most=self.most, patterns=self.patterns)

    def _scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        return _Analysis(self, evidence, self._versions(evidence, pairs))

    def _versions(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> list[list[Pair]]:
        """Each pair, and then its alternates."""
        if not self.alternates or not self.kept:
            return [[pair] for pair in pairs]
        near = self._similar_words(evidence, list(dict.fromkeys(member for pair in pairs for member in pair)))
        offered = [[*((c, b) for c in near[a]), *((a, d) for d in near[b])] for a, b in pairs]
        every = list(dict.fromkeys([*pairs, *(pair for own in offered for pair in own)]))
        search = self._patterns().search(evidence.index, None, every)
        frequencies, links = (dict(zip(every, a.tolist(), strict=True)) for a in (search.frequencies, search.forwards))
        versions = []
        for pair, own in zip(pairs, offered, strict=True):
            # Words with one stem make one pair.
            distinct = {
                links[other]: other for other in reversed(own) if frequencies[other] and links[other] != links[pair]
            }
            versions.append(
                [pair, *sorted(distinct.values(), key=lambda other: (-frequencies[other], other))[: self.kept]]
            )
        return versions

    def _similar_words(self, evidence: PairEvidence, members: list[str]) -> dict[str, list[str]]:
        if self.thesaurus == "wordnet":
            if evidence.index.language != "en":
                raise InputError("WordNet is English, and this store is not. Leave out thesaurus=wordnet.")
            return {member: _wordnet().synonyms(member)[: self.alternates] for member in members}
        words, near = evidence.words, {}
        model, own = words.space.model, dict(zip(members, evidence.locator.members(members), strict=True))
        spare = min(2 * self.alternates + 5, len(model.rows))
        with stage("Finding alternates"), serial_blas():
            for part in slices(len(members), _WORDS_AT_ONCE):
                cosines = (
                    words.vectors(members[part]) @ model.matrix.T / np.maximum(model.lengths, 1e-30, dtype=np.float32)
                )
                for member, row in zip(members[part], cosines, strict=True):
                    best = np.sort(np.argpartition(-row, spare - 1)[:spare])
                    labels = [
                        model.rows.labels[n] for n in best[np.argsort(-row[best], kind="stable")].tolist() if row[n] > 0
                    ]
                    others = zip(labels, evidence.locator.members(labels), strict=True)
                    near[member] = [label for label, terms in others if terms != own[member]][: self.alternates]
        return near


@cache
def _wordnet() -> WordNet:
    return read_wordnet()


class _Analysis(PairScorer):
    def __init__(self, settings: LRA, evidence: PairEvidence, versions: list[list[Pair]]) -> None:
        self._versions, self._pairs = versions, sorted({pair for own in versions for pair in own})
        numbers = {pair: n for n, pair in enumerate(self._pairs)}
        self._rows = np.full((len(versions), settings.kept + 1), -1)
        for n, own in enumerate(versions):
            self._rows[n, : len(own)] = [numbers[pair] for pair in own]
        self._search = settings._patterns().search(evidence.index, None, self._pairs)
        self._codes, self._labels = self._search.commonest(settings.patterns)
        counts = self._search.matrix(self._codes)
        # The last row stays empty, for the alternates that a pair lacks.
        self._vectors = np.zeros((len(self._pairs) + 1, 1), np.float32)
        self._places = np.cumsum(is_filled := np.diff(counts.indptr) > 0) - 1
        if is_filled.any():
            rows = pair_rows(with_reverses(counts[np.flatnonzero(is_filled)]), self._labels)
            rank = min(settings.dimensions, len(rows), rows.width)
            with quiet():
                model = Model.fit(rows, [LogEntropy(), SVD(rank, power=1)])
            self._weights = side_by_side(model.rows.cells)
            self._vectors = np.zeros((len(self._pairs) + 1, model.matrix.shape[1]), np.float32)
            self._vectors[np.flatnonzero(is_filled)] = (unit(model.matrix) * (model.lengths > 0)[:, None])[
                : is_filled.sum()
            ]
        self._has_vector = np.asarray(self._vectors.any(axis=1))[self._rows]

    def _cosines(self, first: int, second: int) -> Array:
        """Between all their versions: NaN for those with no row, or that fall below the originals."""
        cosines = self._vectors[self._rows[first]].astype(np.float64) @ self._vectors[self._rows[second]].T
        cosines = cosines.round(6)  # Equal cosines must stay equal.
        has_both = self._has_vector[first][:, None] & self._has_vector[second]
        return np.where(has_both & (cosines >= (cosines[0, 0] if has_both[0, 0] else -2)), cosines, np.nan)

    def similarities(self, first: Array, second: Array) -> Array:
        found = (cosines[~np.isnan(cosines)] for cosines in map(self._cosines, first, second))
        return np.array([min(cosines.mean(), 1) if len(cosines) else np.nan for cosines in found])

    def evidence(self, first: Array, second: Array) -> list[str]:
        are_direct = self._has_vector[first, 0] & self._has_vector[second, 0]
        return ["patterns" if is_direct else "patterns of alternates" for is_direct in are_direct.tolist()]

    def why_unknown(self, pair: int) -> str:
        return "" if self._has_vector[pair].any() else f"{':'.join(self._versions[pair][0])}: no patterns"

    def explain(self, first: int, second: int, k: int) -> list[PatternShare]:
        """The versions whose cosines are averaged, and the patterns that the closest two share."""
        cosines = self._cosines(first, second)
        used = sorted(np.argwhere(~np.isnan(cosines)).tolist(), key=lambda cell: -cosines[*cell])
        names = (f"{':'.join(self._versions[first][i])} and {':'.join(self._versions[second][j])}" for i, j in used)
        rows = [
            PatternShare(name, cosines[*cell] / len(used), "versions") for name, cell in zip(names, used, strict=True)
        ]
        closest = int(self._rows[first, used[0][0]]), int(self._rows[second, used[0][1]])
        shared = shared_patterns(self._search, self._codes, self._labels, self._weights[self._places], closest, k)
        return rows + [replace(row, share=None) for row in shared]
