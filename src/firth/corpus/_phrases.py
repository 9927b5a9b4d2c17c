"""Joining neighbouring tokens into one term: listed phrases, associated words, and characters.

Each function changes `ids`, the term of every token, in place. The first token of a joined run takes the new term, and
the others become `SWALLOWED`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth.corpus._postings import places_of
from firth.corpus._vocabulary import Vocabulary
from firth.text._scan import PUNCTUATION, SPACE

SWALLOWED = -1


class ListedPhrase(NamedTuple):
    """The terms of a phrase that is to be joined, and the break that was typed before each."""

    terms: list[int]
    breaks: list[int]


class _PhraseTrie:
    """Listed phrases as a trie, which all positions of the text walk together.

    A state below `term_count` is a phrase's first term. An edge is a state, the next term and whether punctuation
    comes before it, coded as `(state * term_count + term) * 2 + punctuation`.
    """

    def __init__(self, phrases: Iterable[ListedPhrase], term_count: int) -> None:
        self.term_count = term_count
        self.edges: dict[int, int] = {}
        self.terms_of_final_state: dict[int, list[int]] = {}
        # The last entry is for SWALLOWED.
        self.begins_phrase = np.zeros(term_count + 1, bool)
        for terms, typed_breaks in phrases:
            state = terms[0]
            self.begins_phrase[state] = True
            for term, typed_break in zip(terms[1:], typed_breaks[1:], strict=True):
                edge = (state * term_count + term) * 2
                state = self.edges.setdefault(edge, term_count + len(self.edges))
                if typed_break >= PUNCTUATION:
                    self.edges[edge + 1] = state
            self.terms_of_final_state[state] = terms

    def longest_matches(self, ids: Array, breaks: Array) -> dict[int, int]:
        """Return each position at which a phrase starts, with the final state of the longest one."""
        edges, targets = np.array(sorted(self.edges.items())).T
        final_states = list(self.terms_of_final_state)
        longest: dict[int, int] = {}
        starts = places_of(ids, self.begins_phrase)
        states = ids[starts].astype(np.int64)
        length = 1
        while len(starts):
            following = np.minimum(starts + length, len(ids) - 1)
            wanted = (states * self.term_count + ids[following]) * 2 + (breaks[following] > SPACE)
            nearest = np.minimum(np.searchsorted(edges, wanted), len(edges) - 1)
            goes_on = (edges[nearest] == wanted) & (breaks[following] <= PUNCTUATION) & (starts + length < len(ids))
            starts = starts[goes_on]
            states = targets[nearest[goes_on]]
            length += 1
            is_complete = np.isin(states, final_states)
            longest.update(zip(starts[is_complete].tolist(), states[is_complete].tolist(), strict=True))
        return longest


def join_listed(ids: Array, breaks: Array, vocabulary: Vocabulary, phrases: Iterable[ListedPhrase]) -> None:
    """Join each use of the phrases. Of two that overlap, the leftmost wins, and then the longest."""
    trie = _PhraseTrie(phrases, len(vocabulary))
    if not trie.edges:
        return
    longest = trie.longest_matches(ids, breaks)
    terms_of_state = trie.terms_of_final_state
    joined_term = {state: vocabulary.join(terms_of_state[state]) for state in sorted(set(longest.values()))}
    end = 0
    for start, state in sorted(longest.items()):
        if start >= end:
            end = start + len(terms_of_state[state])
            ids[start] = joined_term[state]
            ids[start + 1 : end] = SWALLOWED


def join_associated(
    ids: Array, places: Array, linked: Array, vocabulary: Vocabulary, thresholds: Sequence[float], least: int
) -> None:
    """Join neighbours among the tokens at `places`, in one round for each threshold.

    `linked` says which of them may join the one before. A pair joins if it occurs `least` times and its
    normalised PMI, log(p(ab) / p(a)p(b)) / -log p(ab), reaches the threshold and beats the pairs that it
    overlaps.
    """
    terms = ids[places]
    total = len(ids) + 1
    ids[places] = SWALLOWED
    for threshold in thresholds:
        term_count = len(vocabulary)
        frequencies = np.bincount(terms, minlength=term_count)
        is_common = (frequencies >= least)[terms]
        firsts = np.flatnonzero(linked[1:] & is_common[:-1] & is_common[1:])
        codes = terms[firsts].astype(np.int64) * term_count + terms[firsts + 1]
        pairs, pair_of_code, counts = np.unique(codes, return_inverse=True, return_counts=True)

        expected = frequencies[pairs // term_count] / total * frequencies[pairs % term_count]
        strengths = np.log(counts / expected) / np.log(total / counts)
        strengths[(counts < least) | (strengths < threshold)] = 0

        # `bonds[i]` is the strength between the tokens i - 1 and i.
        bonds = np.zeros(len(terms) + 1)
        bonds[firsts + 1] = strengths[pair_of_code]
        wins = (bonds[firsts + 1] > bonds[firsts]) & (bonds[firsts + 1] >= bonds[firsts + 2])

        winning_pairs, pair_of_win = np.unique(codes[wins], return_inverse=True)
        terms[firsts[wins]] = vocabulary.join_pairs(winning_pairs, term_count)[pair_of_win]
        swallowed = firsts[wins] + 1
        terms = np.delete(terms, swallowed)
        places = np.delete(places, swallowed)
        linked = np.delete(linked, swallowed)
    ids[places] = terms


def join_bigrams(ids: Array, places: Array, linked: Array, vocabulary: Vocabulary) -> None:
    """Replace each run of linked tokens by its overlapping pairs. The arguments are as in `join_associated`."""
    term_count = len(vocabulary)
    seconds = np.flatnonzero(linked)
    codes = ids[places[seconds - 1]].astype(np.int64) * term_count + ids[places[seconds]]
    pairs, pair_of_code = np.unique(codes, return_inverse=True)
    ids[places[seconds]] = SWALLOWED
    ids[places[seconds - 1]] = vocabulary.join_pairs(pairs, term_count)[pair_of_code]
