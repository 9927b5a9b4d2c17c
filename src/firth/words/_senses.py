"""The senses of a word, from Schütze's second-order context vectors: the sum of the vectors around each use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._api._arguments import strings_of, word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array, top_labels, unit
from firth._base._errors import InputError, UnknownItemError
from firth._base._report import note, plural
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.words import _examples
from firth.words._uses import Use, stored_uses, typed_uses
from firth.words._vectors import labelled, listed

KIND = "sense tagger"
FEWEST_USES = 6
_MOST_USES, _WIDTH = 3000, 200
_MOST_SENSES = 6
_SMOOTHING, _STRENGTH = 1e-3, 20
# Parts the two sides of a use in a saved example.
_HERE = "\x1f"


@dataclass(frozen=True)
class Sense:
    """A row for each example line. `share` is the sense's part of the uses, and `words` mark its contexts."""

    sense: int
    share: float
    words: list[str]
    id: str
    line: str


@dataclass(frozen=True)
class Tagged:
    """`evidence` is the words nearby that count most for the sense. A typed text's `id` is its number."""

    id: str
    line: str
    sense: str | None
    probability: float | None
    evidence: list[str]
    status: str


def _contexts(word_space: WordSpace, uses: Sequence[Use]) -> Any:
    """Uses × the space's rows. Rare words weigh more, and so do near ones. Forms of the word itself are left out."""
    from scipy import sparse

    sides = (
        word_space.index.tokeniser.words_of_all([side for use in uses for side in (use.left, use.right)])
        if uses
        else []
    )
    own = {word_space.text.family(word) for word in {use.word for use in uses}}
    rows = {
        w: -1 if word_space.text.family(w) in own else word_space.row(w) for w in {w for side in sides for w in side}
    }
    cells = [
        (number // 2, rows[word], distance)
        for number, side in enumerate(sides)
        for distance, word in enumerate(side if number % 2 else reversed(side), 1)
        if rows[word] >= 0
    ]
    owners, columns, distances = np.array(cells, int).reshape(-1, 3).T
    weights = distances**-0.3 / (1 + word_space.text.shares[columns] / _SMOOTHING)
    return sparse.csr_array((weights, (owners, columns)), shape=(len(uses), len(word_space.space)))


def _vectors(word_space: WordSpace, contexts: Any) -> Array:
    used = np.unique(contexts.indices)
    return unit(contexts[:, used] @ word_space.words.units(used))


def senses(
    corpus: Corpus,
    word: str,
    count: int | None = None,
    k: int = 3,
    *,
    save: str | None = None,
    space: str = DEFAULT_SPACE,
) -> Table[Sense]:
    """Cluster a word's uses into `count` senses, or as many as stand apart best, with `k` lines for each.

    The predominant sense is first. With a name to `save` them under, `disambiguate` can tag new uses.
    """
    word_space, (word,), k = (
        word_space_of(corpus, space),
        listed([word], "The word"),
        checked_number("k", k, 1, whole=True),
    )
    uses, frequency = stored_uses(word_space.index, word, _MOST_USES, _WIDTH)
    vectors = _vectors(word_space, contexts := _contexts(word_space, uses))
    # A line that is repeated, as boilerplate is, would make a sense of its own.
    kept = np.sort(np.unique(vectors, axis=0, return_index=True)[1]) if uses else np.empty(0, int)
    if len(kept := kept[vectors[kept].any(axis=1)]) < FEWEST_USES:
        message = f"{word!r} has {plural(frequency, 'use')}. Senses need {FEWEST_USES} with different contexts."
        raise UnknownItemError(message, word, "too rare" if frequency else "absent")
    count = count if count is None else checked_number("The number of senses", count, 2, min(50, len(kept)), whole=True)
    found = _clustered(vectors := unit(vectors[kept] - vectors[kept].mean(axis=0)), count)
    present, rows = (contexts[kept] > 0).astype(float), Table[Sense](Sense)
    labels, usual = word_space.space.items, present.mean(axis=0)
    for sense in range(found.max() + 1):
        members = np.flatnonzero(found == sense)
        own = present[members].mean(axis=0)
        telling = top_labels(
            own * np.log((own + 1e-9) / (usual + 1e-9)) / (1 + word_space.text.shares / _SMOOTHING), labels, 6
        )
        typical = members[np.argsort(-(vectors[members] @ vectors[members].sum(axis=0)), kind="stable")].tolist()
        # The best of each document come first, so that one passage does not fill the list.
        firsts = {uses[kept[at]].id: at for at in reversed(typical)}
        for at in sorted(typical, key=lambda at: firsts[uses[kept[at]].id] != at)[:k]:
            rows.append(Sense(sense + 1, len(members) / len(kept), telling, uses[kept[at]].id, uses[kept[at]].line()))
    if save is not None:
        _save(corpus, save, word, [uses[at] for at in kept], [str(sense + 1) for sense in found], space)
    return rows


def _clustered(vectors: Array, count: int | None) -> Array:
    """Numbered from the largest. The best count is the one with the widest silhouette."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.metrics import silhouette_score

    with repeatably():
        counts = [count] if count else range(2, min(_MOST_SENSES, len(vectors) // 3) + 1)
        reduced = unit(PCA(min(20, *vectors.shape), svd_solver="full").fit_transform(vectors))
        trials = [KMeans(own, n_init=5, random_state=0).fit_predict(reduced) for own in counts]
        best = max(trials, key=lambda found: silhouette_score(reduced, found)) if len(trials) > 1 else trials[0]
    numbered: Array = np.argsort(np.argsort(-np.bincount(best), kind="stable"))[best]
    return numbered


def _save(corpus: Corpus, name: str, word: str, uses: Sequence[Use], labels: Sequence[str], space: str) -> None:
    texts = [_HERE.join((use.left, use.word, use.right)) for use in uses]
    _examples.save(corpus, name, texts, labels, kind=KIND, space=space, word=word)


def train_senses(
    corpus: Corpus, name: str, word: str, examples: Iterable[tuple[str, str]], *, space: str = DEFAULT_SPACE
) -> None:
    """Save texts with the sense of the word's first use in each, under `name`, for `disambiguate`."""
    word_space, (word,), (texts, labels) = (
        word_space_of(corpus, space),
        listed([word], "The word"),
        labelled(examples, "a text"),
    )
    firsts = {at: use for at, text in enumerate(texts) for _, use in list(typed_uses(text, [word], _WIDTH))[:1]}
    if len(firsts) < len(texts):
        note(f"Left out {plural(len(texts) - len(firsts), 'example')} without {word!r} in that form.")
    if lacking := sorted(set(labels) - {labels[at] for at in firsts}):
        raise InputError(f"No example of {lacking[0]!r} has the word {word!r}.")
    uses, labels = list(firsts.values()), [labels[at] for at in firsts]
    _examples.fitted(_vectors(word_space, _contexts(word_space, uses)), labels, _STRENGTH, balanced=False)
    _save(corpus, name, word, uses, labels, space)


def disambiguate(corpus: Corpus, name: str, texts: str | Iterable[str] | None = None) -> Table[Tagged]:
    """Tag the word's first use in each text, by a saved model. Given no texts, tag every use in the store."""
    examples, labels, details = _examples.opened(corpus, name, KIND)
    word_space, word, rows = word_space_of(corpus, details["space"]), details["word"], Table[Tagged](Tagged)
    known = _vectors(word_space, _contexts(word_space, [Use(*own.split(_HERE)) for own in examples]))
    model = _examples.fitted(known, labels, _STRENGTH, balanced=False)
    if texts is None:
        uses = stored_uses(word_space.index, word, word_space.index.token_count, _WIDTH)[0]
    else:
        firsts = (next(typed_uses(text, [word], _WIDTH), (0, Use("", "", "")))[1] for text in strings_of(texts))
        uses = [Use(use.left, use.word, use.right, str(number)) for number, use in enumerate(firsts, 1)]
    vectors, items = _vectors(word_space, contexts := _contexts(word_space, uses)), word_space.space.items
    weights = np.vstack([-model.coef_, model.coef_]) if len(model.coef_) == 1 else model.coef_
    for at, (use, chances) in enumerate(
        zip(uses, model.predict_proba(vectors.astype(float)) if uses else (), strict=True)
    ):
        if not vectors[at].any():
            rows.append(Tagged(use.id, use.line(), None, None, [], "no known context" if use.word else f"lacks {word}"))
            continue
        best, near = int(chances.argmax()), contexts[at : at + 1]
        telling = top_labels(near.data * (word_space.words.units(near.indices) @ weights[best]), items, 4, near.indices)
        rows.append(
            Tagged(use.id, use.line(), str(model.classes_[best]), round(float(chances[best]), 6), telling, "ok")
        )
    return rows
