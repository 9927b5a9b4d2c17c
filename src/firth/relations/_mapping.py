"""Matching two lists of terms so that their relations correspond (Turney 2008)."""

from itertools import combinations, permutations

import numpy as np

from firth._base._arrays import Array
from firth._base._report import note, some
from firth.relations._evidence import PairEvidence
from firth.relations._methods import RelationMethod
from firth.relations._rows import MappedTerm

MAX_TERMS = 30
_MOST_TO_ENUMERATE = 8
_STARTS = 30


def mapped(evidence: PairEvidence, method: RelationMethod, source: list[str], target: list[str]) -> list[MappedTerm]:
    target = sorted(target)  # Their order must not break a tie.
    known = evidence.words.vectors(source + target)
    if unknown := [term for term, vector in zip(source + target, known, strict=True) if not vector.any()]:
        note(f"Matched only by what is left over, as the store lacks them: {some(unknown)}.")
    (i, j), (m, n) = (np.array(list(permutations(range(len(terms)), 2))).T for terms in (source, target))
    pairs = [*permutations(source, 2), *permutations(target, 2)]
    table, every = np.zeros((len(source), len(source), len(target), len(target))), np.arange(len(source))
    table[i[:, None], j[:, None], m, n] = method._scorer(evidence, pairs).table(
        *np.split(np.arange(len(pairs)), [len(i)])
    )
    chosen, rows = best_mapping(table), []
    for at, fits in enumerate(table[every[:, None], every, chosen[:, None], chosen]):
        best = int(np.where(every == at, -np.inf, fits).argmax())
        support = f"{source[at]}:{source[best]} as {target[chosen[at]]}:{target[chosen[best]]}"
        rows.append(MappedTerm(source[at], target[chosen[at]], float(fits.sum() / (len(source) - 1)), support))
    return rows


def best_mapping(similarities: Array) -> Array:
    """A distinct target for each source, with the highest sum of `similarities[i, j, target of i, target of j]`.

    Every mapping is tried for up to eight targets. For more, pairs are swapped from several seeded starts.
    """
    sources, targets = len(similarities), similarities.shape[2]
    i, j = np.array(list(permutations(range(sources), 2))).T

    def totals(mappings: Array) -> Array:
        return similarities[i, j, mappings[:, i], mappings[:, j]].sum(axis=1).round(9)  # type: ignore[no-any-return]

    if targets <= _MOST_TO_ENUMERATE:
        options = np.array(list(permutations(range(targets), sources)))
    else:
        swaps = np.tile(np.arange(targets), (1 + targets * (targets - 1) // 2, 1))
        for swap, (a, b) in zip(swaps[1:], combinations(range(targets), 2), strict=True):
            swap[[a, b]] = b, a
        chance, ends = np.random.default_rng(0), []
        for _ in range(_STARTS):
            mapping = chance.permutation(targets)
            while best := int(totals(mapping[swaps]).argmax()):
                mapping = mapping[swaps[best]]
            ends.append(mapping)
        options = np.array(ends)
    chosen: Array = options[totals(options).argmax(), :sources]
    return chosen
