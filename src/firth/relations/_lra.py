"""Latent relational analysis (Turney 2006)."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from itertools import chain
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

    A pair's versions are itself and some alternates, in which one member is swapped for a similar word. Each version
    has a row in both orders, and each pattern with wildcards a column in both orders. After log-entropy and SVD, the
    similarity is the mean of those cosines between two pairs' versions that are at least the originals' cosine.

    - `alternates`: how many similar words to try for each member, from the `thesaurus`.
    - `kept`: how many of the alternate pairs to keep, commonest first.
    - `least`, `most`: the fewest and the most words between the members of a pair.
    - `patterns`: how many patterns to keep, by the number of pairs that have them.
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
        # These two check the settings that are theirs.
        SVD(self.dimensions)
        self._patterns()
        self.check_number("alternates", 0, 100, whole=True)
        self.check_number("kept", 0, 20, whole=True)
        self.check_choice("thesaurus", ("space", "wordnet"))

    def _patterns(self) -> Patterns:
        return Patterns(least=self.least, most=self.most, patterns=self.patterns)

    def scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        return _Analysis(self, evidence, self._versions(evidence, pairs))

    def _versions(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> list[list[Pair]]:
        """Return each pair's versions: itself, and then its commonest alternates."""
        if not self.alternates or not self.kept:
            return [[pair] for pair in pairs]
        similar = self._similar_words(evidence, list(dict.fromkeys(member for pair in pairs for member in pair)))
        offers = []
        for a, b in pairs:
            with_other_first = [(word, b) for word in similar[a]]
            with_other_second = [(a, word) for word in similar[b]]
            offers.append(with_other_first + with_other_second)
        all_pairs = list(dict.fromkeys([*pairs, *chain.from_iterable(offers)]))
        search = self._patterns().search(evidence.index, None, all_pairs)
        frequencies = dict(zip(all_pairs, search.frequencies.tolist(), strict=True))
        # Pairs whose words have the same stems share a link, and count as one.
        links = dict(zip(all_pairs, search.forwards.tolist(), strict=True))
        versions = []
        for pair, offered in zip(pairs, offers, strict=True):
            by_link: dict[int, Pair] = {}
            for alternate in offered:
                if frequencies[alternate] and links[alternate] != links[pair]:
                    by_link.setdefault(links[alternate], alternate)
            commonest = sorted(by_link.values(), key=lambda alternate: (-frequencies[alternate], alternate))
            versions.append([pair, *commonest[: self.kept]])
        return versions

    def _similar_words(self, evidence: PairEvidence, members: list[str]) -> dict[str, list[str]]:
        if self.thesaurus == "space":
            return _nearest_words(evidence, members, self.alternates)
        if evidence.index.language != "en":
            raise InputError("WordNet is English, and this store is not. Leave out thesaurus=wordnet.")
        return {member: _wordnet().synonyms(member)[: self.alternates] for member in members}


@cache
def _wordnet() -> WordNet:
    return read_wordnet()


def _nearest_words(evidence: PairEvidence, members: list[str], count: int) -> dict[str, list[str]]:
    """Return each member's `count` nearest words in the space, other than those with its own stem."""
    words = evidence.words
    model = words.space.model
    stems_of = dict(zip(members, evidence.locator.members(members), strict=True))
    shortlist_size = min(2 * count + 5, len(model.rows))
    lengths = np.maximum(model.lengths, 1e-30, dtype=np.float32)
    nearest = {}
    with stage("Finding alternates"), serial_blas():
        for batch in slices(len(members), _WORDS_AT_ONCE):
            table = words.vectors(members[batch]) @ model.matrix.T / lengths
            for member, cosines in zip(members[batch], table, strict=True):
                shortlist = np.sort(np.argpartition(-cosines, shortlist_size - 1)[:shortlist_size])
                ranked = shortlist[np.argsort(-cosines[shortlist], kind="stable")]
                labels = [model.rows.labels[row] for row in ranked.tolist() if cosines[row] > 0]
                with_stems = zip(labels, evidence.locator.members(labels), strict=True)
                nearest[member] = [label for label, stems in with_stems if stems != stems_of[member]][:count]
    return nearest


class _Analysis(PairScorer):
    """The space that LRA fits to some pairs. It has a row for each distinct version of them."""

    def __init__(self, settings: LRA, evidence: PairEvidence, versions: list[list[Pair]]) -> None:
        self._versions = versions
        distinct = sorted(set(chain.from_iterable(versions)))
        row_of = {version: row for row, version in enumerate(distinct)}
        # Each pair's rows. An alternate that it lacks has -1, which is a last row that stays empty.
        self._rows = np.full((len(versions), settings.kept + 1), -1)
        for pair, its_versions in enumerate(versions):
            self._rows[pair, : len(its_versions)] = [row_of[version] for version in its_versions]
        self._search = settings._patterns().search(evidence.index, None, distinct)
        self._codes, self._labels = self._search.commonest(settings.patterns)
        counts = self._search.matrix(self._codes)
        has_patterns = np.diff(counts.indptr) > 0
        # Only the versions that have patterns are fitted. This is each one's row among those.
        self._fitted_rows = np.cumsum(has_patterns) - 1
        self._vectors = np.zeros((len(distinct) + 1, 1), np.float32)
        self._weights = counts[:0]
        if has_patterns.any():
            fitted = np.flatnonzero(has_patterns)
            rows = pair_rows(with_reverses(counts[fitted]), self._labels)
            rank = min(settings.dimensions, len(rows), rows.width)
            with quiet():
                model = Model.fit(rows, [LogEntropy(), SVD(rank, power=1)])
            self._weights = side_by_side(model.rows.cells)
            vectors = unit(model.matrix) * (model.lengths > 0)[:, None]
            self._vectors = np.zeros((len(distinct) + 1, vectors.shape[1]), np.float32)
            self._vectors[fitted] = vectors[: len(fitted)]  # The reversed pairs come after these.
        self._has_vector = np.asarray(self._vectors.any(axis=1))[self._rows]

    def _cosines(self, first: int, second: int) -> Array:
        """Return the cosines between two pairs' versions: NaN where one has no row, or below the originals'."""
        cosines = self._vectors[self._rows[first]].astype(np.float64) @ self._vectors[self._rows[second]].T
        cosines = cosines.round(6)  # Equal cosines must stay equal.
        has_both = self._has_vector[first][:, None] & self._has_vector[second]
        floor = cosines[0, 0] if has_both[0, 0] else -np.inf
        return np.where(has_both & (cosines >= floor), cosines, np.nan)

    def similarities(self, first: Array, second: Array) -> Array:
        counted = (cosines[~np.isnan(cosines)] for cosines in map(self._cosines, first, second))
        return np.array([min(cosines.mean(), 1) if len(cosines) else np.nan for cosines in counted])

    def evidence(self, first: Array, second: Array) -> list[str]:
        are_direct = self._has_vector[first, 0] & self._has_vector[second, 0]
        return ["patterns" if is_direct else "patterns of alternates" for is_direct in are_direct.tolist()]

    def why_unknown(self, pair: int) -> str:
        return "" if self._has_vector[pair].any() else f"{':'.join(self._versions[pair][0])}: no patterns"

    def explain(self, first: int, second: int, k: int) -> list[PatternShare]:
        """Return the versions whose cosines are averaged, and then the patterns that the closest two share."""
        cosines = self._cosines(first, second)
        cells = sorted(np.argwhere(~np.isnan(cosines)).tolist(), key=lambda cell: -cosines[*cell])
        rows = []
        for i, j in cells:
            name = f"{':'.join(self._versions[first][i])} and {':'.join(self._versions[second][j])}"
            rows.append(PatternShare(name, cosines[i, j] / len(cells), "versions"))
        i, j = cells[0]
        closest = int(self._rows[first, i]), int(self._rows[second, j])
        shared = shared_patterns(self._search, self._codes, self._labels, self._weights[self._fitted_rows], closest, k)
        return rows + [replace(row, share=None) for row in shared]
