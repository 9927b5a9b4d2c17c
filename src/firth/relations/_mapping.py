"""Matching two lists of terms so that their relations correspond (Turney 2008)."""

from collections.abc import Callable
from itertools import combinations, permutations

import numpy as np

from firth._base._arrays import Array
from firth._base._report import note, some
from firth.relations._evidence import PairEvidence
from firth.relations._methods import RelationMethod
from firth.relations._rows import MappedTerm

_MOST_TO_ENUMERATE = 8
_RANDOM_STARTS = 30


def mapped(evidence: PairEvidence, method: RelationMethod, source: list[str], target: list[str]) -> list[MappedTerm]:
    """Return a row for each source term, with the target that the best mapping gives it."""
    target = sorted(target)  # Their order must not break a tie.
    vectors = evidence.words.vectors(source + target)
    unknown = [term for term, vector in zip(source + target, vectors, strict=True) if not vector.any()]
    if unknown:
        note(f"Matched only by what is left over, as the store lacks them: {some(unknown)}.")
    similarities = _similarities(evidence, method, source, target)
    mapping = best_mapping(similarities)
    sources = np.arange(len(source))
    rows = []
    for term in range(len(source)):
        fits = similarities[term, sources, mapping[term], mapping]
        partner = int(np.where(sources == term, -np.inf, fits).argmax())
        support = f"{source[term]}:{source[partner]} as {target[mapping[term]]}:{target[mapping[partner]]}"
        rows.append(MappedTerm(source[term], target[mapping[term]], float(fits.sum() / (len(source) - 1)), support))
    return rows


def _similarities(evidence: PairEvidence, method: RelationMethod, source: list[str], target: list[str]) -> Array:
    """Return a table whose cell [i, j, m, n] compares source i : source j with target m : target n."""
    i, j = _ordered_pairs(len(source))
    m, n = _ordered_pairs(len(target))
    pairs = [*permutations(source, 2), *permutations(target, 2)]
    source_pairs = np.arange(len(i))
    target_pairs = np.arange(len(i), len(pairs))
    table = np.zeros((len(source), len(source), len(target), len(target)))
    table[i[:, None], j[:, None], m, n] = method.scorer(evidence, pairs).table(source_pairs, target_pairs)
    return table


def _ordered_pairs(count: int) -> Array:
    """Return two rows: the first and the second of every two different numbers below `count`."""
    return np.array(list(permutations(range(count), 2))).T


def best_mapping(similarities: Array) -> Array:
    """Return a distinct target for each source, with the highest sum of `similarities[i, j, i's target, j's target]`.

    Every mapping is tried for up to eight targets. For more, pairs are swapped from several seeded starts.
    """
    source_count, _, target_count, _ = similarities.shape
    i, j = _ordered_pairs(source_count)

    def totals(mappings: Array) -> Array:
        sums: Array = similarities[i, j, mappings[:, i], mappings[:, j]].sum(axis=1)
        return sums.round(9)

    if target_count <= _MOST_TO_ENUMERATE:
        candidates = np.array(list(permutations(range(target_count), source_count)))
    else:
        candidates = _local_bests(totals, target_count)
    best: Array = candidates[totals(candidates).argmax(), :source_count]
    return best


def _local_bests(totals: Callable[[Array], Array], size: int) -> Array:
    """Return the permutations that hill climbing reaches from random starts, taking the best swap each time."""
    # The first row swaps nothing, so it wins when no swap is better.
    swaps = np.tile(np.arange(size), (1 + size * (size - 1) // 2, 1))
    for swap, (a, b) in zip(swaps[1:], combinations(range(size), 2), strict=True):
        swap[[a, b]] = b, a
    chance = np.random.default_rng(0)
    summits = []
    for _ in range(_RANDOM_STARTS):
        mapping = chance.permutation(size)
        while best_swap := int(totals(mapping[swaps]).argmax()):
            mapping = mapping[swaps[best_swap]]
        summits.append(mapping)
    return np.array(summits)
