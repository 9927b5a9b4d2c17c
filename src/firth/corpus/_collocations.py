"""The words that keep a word company."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import TermStream, term_stream
from firth.text._scan import SENTENCE


@dataclass(frozen=True)
class Collocation:
    """One row of `Corpus.collocations`.

    `frequency` counts the tokens of `context` near the word. `score` is logDice, which is at most about 14.
    """

    context: str
    frequency: int
    score: float


def collocations(lexicon: CorpusLexicon, item: str, window: int, min_frequency: int) -> list[Collocation]:
    """Return the terms within `window` words of the item in one sentence, best first by logDice."""
    if not lexicon.index.token_count:
        return []
    if all(len(reading) == 1 for reading in lexicon.readings(item)):
        stream = lexicon.index.memo.get((term_stream, lexicon.terms), lambda: term_stream(lexicon))
    else:
        stream = term_stream(lexicon, also_join=[item])
    known_keys = [key for key in lexicon.keys(item) if key in stream.keys]
    if not known_keys:
        return []
    uses = np.flatnonzero(stream.ids == stream.keys.index(known_keys[0]))
    nearby_terms = stream.ids[_positions_near(stream, uses, window)]
    is_counted = nearby_terms < len(stream.keys)
    terms, together = np.unique(nearby_terms[is_counted], return_counts=True)
    return ranked(stream, terms, together, len(uses), min_frequency)


def _positions_near(stream: TermStream, uses: Array, window: int) -> Array:
    """Return each position, once, that is within `window` terms of one of the `uses` and in its sentence."""
    reached = []
    for step in (-1, 1):
        positions = uses
        for _ in range(window):
            positions = positions[(positions + step >= 0) & (positions + step < len(stream.ids))]
            # The break between two terms is stored with the later one.
            crossed_breaks = stream.breaks[positions + max(step, 0)]
            positions = positions[crossed_breaks < SENTENCE] + step
            reached.append(positions)
    return np.unique(np.concatenate(reached))


def ranked(stream: TermStream, terms: Array, together: Array, uses: int, min_frequency: int) -> list[Collocation]:
    """Rank `terms` by logDice with a word that has so many `uses`. `together` counts each one's meetings with it.

    logDice is 14 + log2(2 f(a, b) / (f(a) + f(b))). It does not grow with the corpus, so it can be compared between
    sub-corpora.
    """
    scores = 14 + np.log2(2 * together / (uses + stream.frequencies[terms]))
    rows = [
        Collocation(stream.labels[term], frequency, score)
        for term, frequency, score in zip(terms.tolist(), together.tolist(), scores.tolist(), strict=True)
        if frequency >= min_frequency
    ]
    return sorted(rows, key=lambda row: (-row.score, row.context))
