"""The words that keep a word company."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._stream import TermStream, term_stream
from firth.text._scan import SENTENCE


@dataclass(frozen=True)
class Collocation:
    """`frequency` counts the tokens of `context` near the word; `score` is logDice, at most about 14."""

    context: str
    frequency: int
    score: float


def collocations(lexicon: CorpusLexicon, item: str, window: int, min_frequency: int) -> list[Collocation]:
    """Within `window` words in one sentence, ranked by logDice: 14 + log2(2 f(a, b) / (f(a) + f(b))).

    The score does not grow with the corpus, so it can be compared between sub-corpora.
    """
    if not lexicon.index.token_count:
        return []
    if all(len(reading) == 1 for reading in lexicon.readings(item)):
        stream = lexicon.index.memo.get((term_stream, lexicon.terms), lambda: term_stream(lexicon))
    else:
        stream = term_stream(lexicon, also_join=[item])
    known = [key for key in lexicon.keys(item) if key in stream.keys]
    if not known:
        return []
    node = stream.keys.index(known[0])
    hits = np.flatnonzero(stream.ids == node)
    near = []
    for step in (-1, 1):
        at = hits
        for _ in range(window):
            at = at[(at + step >= 0) & (at + step < len(stream.ids))]
            at = at[stream.breaks[at + max(step, 0)] < SENTENCE] + step
            near.append(at)
    found = stream.ids[np.unique(np.concatenate(near))]
    terms, together = np.unique(found[found < len(stream.keys)], return_counts=True)
    return ranked(stream, terms, together, len(hits), min_frequency)


def ranked(stream: TermStream, terms: Array, together: Array, uses: int, min_frequency: int) -> list[Collocation]:
    """Each of the `terms` is found `together` with so many of the word's `uses`."""
    scores = 14 + np.log2(2 * together / (uses + stream.frequencies[terms]))
    rows = [
        Collocation(stream.labels[term], frequency, score)
        for term, frequency, score in zip(terms.tolist(), together.tolist(), scores.tolist(), strict=True)
        if frequency >= min_frequency
    ]
    return sorted(rows, key=lambda row: (-row.score, row.context))
