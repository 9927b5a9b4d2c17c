"""Finding the senses of a word, by clustering the vectors of its uses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array, top_labels, unit
from firth._base._errors import UnknownItemError
from firth._base._report import plural
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.words._arguments import words_of
from firth.words._sense_tagging import save_tagged_uses
from firth.words._use_vectors import CONTEXT_WIDTH, commonness, context_weights, use_vectors
from firth.words._uses import Use, stored_uses

_FEWEST_USES = 6
_MOST_USES = 3000
_MOST_SENSES_ASKED = 50
# Where no number is asked for, up to this many senses are tried, with at least this many uses to a sense.
_MOST_SENSES_TRIED = 6
_USES_PER_SENSE = 3
_CLUSTERED_DIMENSIONS = 20
_WORDS_SHOWN = 6


@dataclass(frozen=True)
class Sense:
    """An example line of a sense. `share` is the sense's part of the uses, and `words` mark its contexts."""

    sense: int
    share: float
    words: list[str]
    id: str
    line: str


def senses(
    corpus: Corpus,
    word: str,
    count: int | None = None,
    k: int = 3,
    *,
    save: str | None = None,
    space: str = DEFAULT_SPACE,
) -> Table[Sense]:
    """Find a word's senses, by clustering up to 3,000 of its uses.

    - `count`: the number of senses. By default it is that from 2 to 6 with which they stand apart best.
    - `k`: the most example lines for each sense.
    - `save`: a name to keep the senses under, so that `disambiguate` can tag new uses.

    There is a row for each example `line`, with its document's `id`. Its `sense` is numbered from the commonest,
    `share` is that sense's part of the uses, and `words` are those that mark its contexts.

    >>> import firth
    >>> money = ["bank lends cash", "bank lends cash monthly", "pay bank cash", "pay bank monthly", "bank keeps cash"]
    >>> river = ["muddy river bank", "ducks leave river bank", "ducks leave muddy river bank"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=(money + river) * 3)
    >>> [(row.sense, row.share, row.words[0]) for row in firth.words.senses(corpus, "bank", count=2, k=1)]
    [(1, 0.625, 'cash'), (2, 0.375, 'river')]
    """
    word_space = word_space_of(corpus, space)
    (word,) = words_of([word], "The word")
    k = checked_number("k", k, 1, whole=True)
    uses, frequency = stored_uses(word_space.index, word, most=_MOST_USES, width=CONTEXT_WIDTH)
    contexts = context_weights(word_space, uses)
    vectors = use_vectors(word_space, contexts)

    kept = _distinct_uses(vectors)
    if len(kept) < _FEWEST_USES:
        message = f"{word!r} has {plural(frequency, 'use')}. Senses need {_FEWEST_USES} with different contexts."
        raise UnknownItemError(message, word, "too rare" if frequency else "absent")
    if count is not None:
        count = checked_number("The number of senses", count, 2, min(_MOST_SENSES_ASKED, len(kept)), whole=True)
    uses = [uses[number] for number in kept]
    vectors = unit(vectors[kept] - vectors[kept].mean(axis=0))
    sense_of_use = _cluster_uses(vectors, count)

    has_word = (contexts[kept] > 0).astype(float)
    rates_in_all = has_word.mean(axis=0)
    rows = Table[Sense](Sense)
    for sense in range(sense_of_use.max() + 1):
        members = np.flatnonzero(sense_of_use == sense)
        markers = _marking_words(word_space, has_word[members].mean(axis=0), rates_in_all)
        for use in _typical_first(uses, vectors, members)[:k]:
            rows.append(Sense(sense + 1, len(members) / len(uses), markers, use.id, use.line()))
    if save is not None:
        labels = [str(sense + 1) for sense in sense_of_use]
        save_tagged_uses(corpus, save, word, uses, labels, space=space)
    return rows


def _distinct_uses(vectors: Array) -> Array:
    """Return the numbers of the uses that have a vector, less those that repeat an earlier one.

    A line that is repeated, as boilerplate is, would make a sense of its own.
    """
    if not len(vectors):
        return np.empty(0, int)
    _, firsts = np.unique(vectors, axis=0, return_index=True)
    firsts.sort()
    with_vector: Array = firsts[vectors[firsts].any(axis=1)]
    return with_vector


def _cluster_uses(vectors: Array, count: int | None) -> Array:
    """Return each use's cluster, with 0 for the largest. With no `count`, that with the widest silhouette is taken."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.metrics import silhouette_score

    counts = [count] if count else range(2, min(_MOST_SENSES_TRIED, len(vectors) // _USES_PER_SENSE) + 1)
    with repeatably():
        pca = PCA(min(_CLUSTERED_DIMENSIONS, *vectors.shape), svd_solver="full")
        reduced = unit(pca.fit_transform(vectors))
        trials = [KMeans(clusters, n_init=5, random_state=0).fit_predict(reduced) for clusters in counts]
        best = max(trials, key=lambda trial: silhouette_score(reduced, trial)) if len(trials) > 1 else trials[0]
    largest_first = np.argsort(-np.bincount(best), kind="stable")
    ranks: Array = np.argsort(largest_first)[best]
    return ranks


def _marking_words(word_space: WordSpace, rates_in_sense: Array, rates_in_all: Array) -> list[str]:
    """Return the words that mark a sense, by p log(p / q), with less weight for common words.

    For each row of the space, p is the share of the sense's uses that have that word nearby, and q that of all uses.
    """
    divergences = rates_in_sense * np.log((rates_in_sense + 1e-9) / (rates_in_all + 1e-9))
    return top_labels(divergences / commonness(word_space.text.shares), word_space.space.items, _WORDS_SHOWN)


def _typical_first(uses: Sequence[Use], vectors: Array, members: Array) -> list[Use]:
    """Return the uses that are `members` of a sense, from the nearest to its centre down.

    The best of each document come before all others, so that one passage does not fill the list.
    """
    centrality = vectors[members] @ vectors[members].sum(axis=0)
    best_by_document: dict[str, Use] = {}
    others = []
    for member in members[np.argsort(-centrality, kind="stable")].tolist():
        use = uses[member]
        if use.id in best_by_document:
            others.append(use)
        else:
            best_by_document[use.id] = use
    return [*best_by_document.values(), *others]
