"""Joining neighbouring tokens into one term: listed phrases, associated words, and characters."""

from collections.abc import Iterable, Sequence

import numpy as np

from firth._base._arrays import Array, Numbering
from firth.corpus._postings import places_of
from firth.text._scan import PUNCTUATION, SPACE
from firth.text._terms import join_words

SWALLOWED = -1


class Vocabulary:
    """Terms by number. Joining makes new ones."""

    def __init__(self, keys: list[str], labels: list[str]) -> None:
        self.numbers, self.keys, self.labels = Numbering(zip(keys, range(len(keys)), strict=True)), keys, labels

    def __len__(self) -> int:
        return len(self.keys)

    def join(self, parts: Sequence[int]) -> int:
        key = join_words(self.keys[part] for part in parts)
        if (term := self.numbers[key]) == len(self.keys):
            self.keys.append(key)
            self.labels.append(join_words(self.labels[part] for part in parts))
        return term

    def join_pairs(self, pairs: Array, base: int) -> Array:
        """The term for each pair, coded as `first * base + second`."""
        return np.array([self.join(divmod(pair, base)) for pair in pairs.tolist()], np.int32)


def join_listed(
    ids: Array, breaks: Array, vocabulary: Vocabulary, phrases: Iterable[tuple[list[int], list[int]]]
) -> None:
    """Join each phrase, given as its terms and the breaks before them: the leftmost, then the longest.

    All positions walk a trie together. An edge is a state, a term and whether punctuation comes first.
    """
    size = len(vocabulary)
    edges: dict[int, int] = {}
    results: dict[int, list[int]] = {}
    begins = np.zeros(size + 1, bool)
    for terms, typed_breaks in phrases:
        begins[state := terms[0]] = True
        for term, typed_break in zip(terms[1:], typed_breaks[1:], strict=True):
            edge = (state * size + term) * 2
            state = edges.setdefault(edge, size + len(edges))
            if typed_break >= PUNCTUATION:
                edges[edge + 1] = state
        results[state] = terms
    if not edges:
        return
    codes, targets = np.array(sorted(edges.items())).T
    starts = places_of(ids, begins)
    states, length, longest = ids[starts].astype(np.int64), 1, dict[int, int]()
    while len(starts):
        following = np.minimum(starts + length, len(ids) - 1)
        wanted = (states * size + ids[following]) * 2 + (breaks[following] > SPACE)
        found = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
        goes_on = (codes[found] == wanted) & (breaks[following] <= PUNCTUATION) & (starts + length < len(ids))
        starts, states, length = starts[goes_on], targets[found[goes_on]], length + 1
        complete = np.isin(states, list(results))
        longest.update(zip(starts[complete].tolist(), states[complete].tolist(), strict=True))
    joined = {state: vocabulary.join(results[state]) for state in sorted(set(longest.values()))}
    free = 0
    for start, state in sorted(longest.items()):
        if start >= free:
            free = start + len(results[state])
            ids[start], ids[start + 1 : free] = joined[state], SWALLOWED


def join_associated(
    ids: Array, places: Array, linked: Array, vocabulary: Vocabulary, thresholds: Sequence[float], least: int
) -> None:
    """Join neighbours among the tokens at `places`, in one round for each threshold.

    `linked` says which of them may join the one before. A pair joins if it occurs `least` times and its
    normalised PMI, log(p(ab) / p(a)p(b)) / -log p(ab), reaches the threshold and beats the pairs that it
    overlaps.
    """
    terms, total = ids[places], len(ids) + 1
    ids[places] = SWALLOWED
    for threshold in thresholds:
        size = len(vocabulary)
        frequencies = np.bincount(terms, minlength=size)
        is_common = (frequencies >= least)[terms]
        at = np.flatnonzero(linked[1:] & is_common[:-1] & is_common[1:])
        codes = terms[at].astype(np.int64) * size + terms[at + 1]
        pairs, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        expected = frequencies[pairs // size] / total * frequencies[pairs % size]
        strengths = np.log(counts / expected) / np.log(total / counts)
        strengths[(counts < least) | (strengths < threshold)] = 0
        scores = np.zeros(len(terms) + 1)
        scores[at + 1] = strengths[which]
        wins = (scores[at + 1] > scores[at]) & (scores[at + 1] >= scores[at + 2])
        winners, winner = np.unique(codes[wins], return_inverse=True)
        terms[at[wins]] = vocabulary.join_pairs(winners, size)[winner]
        terms, places, linked = (np.delete(array, at[wins] + 1) for array in (terms, places, linked))
    ids[places] = terms


def join_bigrams(ids: Array, places: Array, linked: Array, vocabulary: Vocabulary) -> None:
    """Replace each run of linked tokens by its overlapping pairs."""
    size, seconds = len(vocabulary), np.flatnonzero(linked)
    codes = ids[places[seconds - 1]].astype(np.int64) * size + ids[places[seconds]]
    pairs, which = np.unique(codes, return_inverse=True)
    ids[places[seconds]] = SWALLOWED
    ids[places[seconds - 1]] = vocabulary.join_pairs(pairs, size)[which]
