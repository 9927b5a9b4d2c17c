"""How far a similarity would move if the corpus had other documents of the same kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import quiet, stage
from firth._base._table import Table
from firth.contexts._count import count, selected
from firth.contexts._recipe import Recipe
from firth.contexts._source import CorpusSource
from firth.corpus._index import Index
from firth.space._model import Model
from firth.space._space import Space
from firth.words._vectors import listed

_HALVES, _FEWEST_HALVES = 12, 8
_FEWEST_DOCUMENTS = 10


@dataclass(frozen=True)
class Interval:
    """`low` and `high` bound a 95% interval. Where there is none, `status` says why."""

    a: str
    b: str
    similarity: float | None = None
    low: float | None = None
    high: float | None = None
    status: str = "ok"


def intervals(
    corpus: Corpus, pairs: Iterable[Sequence[str]], *, measure: str | None = None, space: str = DEFAULT_SPACE
) -> Table[Interval]:
    """Each pair's similarity, with an interval from building the space again on 12 random halves of the documents.

    That takes as long for one pair as for thousands.
    """
    vectors, asked = corpus.space(space), [listed(pair, "A pair") for pair in pairs]
    if any(len(pair) != 2 for pair in asked):
        raise InputError('Give pairs of words, as in [("cat", "dog")].')
    source, is_cosine = vectors.source, vectors.model.measure_named(measure).spec_name() == "cosine"
    if not isinstance(source, CorpusSource) or source.requested.rows != "words":
        raise InputError(f"An interval needs a space of words that was counted from this store, which {space} is not.")
    if source.current().revision != source.revision:
        raise InputError(f"An interval needs the text that {space} was counted from. Run: firth spaces STORE --refresh")
    index = selected(source.current(), source.requested.where)
    if index.document_count < _FEWEST_DOCUMENTS:
        raise InputError(f"An interval needs {_FEWEST_DOCUMENTS} documents. Cut them up: firth build --split paragraph")
    scores: dict[tuple[str, str], list[float]] = {(a, b): [] for a, b in asked if a in vectors and b in vectors}
    with stage("Resampling", _HALVES) as advance:
        for seed in range(_HALVES if scores else 0):
            half = _half(index, vectors.recipe, source, seed)
            for (a, b), own in scores.items():
                own += [half.similarity(a, b, measure=measure)] if half and a in half and b in half else []
            advance(1)

    def interval(a: str, b: str) -> Interval:
        from scipy.special import stdtrit

        if faults := [f"{word}: {vectors.status(word)}" for word in dict.fromkeys((a, b)) if word not in vectors]:
            return Interval(a, b, status="; ".join(faults))
        score, own = vectors.similarity(a, b, measure=measure), scores[a, b]
        if len(own) < _FEWEST_HALVES:
            return Interval(a, b, score, status="no interval: in too few documents")
        # Halves of one corpus vary about as whole corpora do, but less text shifts their mean: use only the spread.
        margin = float(stdtrit(len(own) - 1, 0.975) * np.std(own, ddof=1))
        low, high = np.clip([score - margin, score + margin], *((-1, 1) if is_cosine else (None, np.inf))).tolist()
        return Interval(a, b, score, round(low, 4), round(high, 4))

    return Table(Interval, (interval(*pair) for pair in asked))


def _half(index: Index, recipe: Recipe, source: CorpusSource, seed: int) -> Space | None:
    """None if it has too little text to count."""
    places = [place for _, place in index.places()]
    left_out = np.random.default_rng(seed).permutation(len(places))[: len(places) // 2].tolist()
    recipe = replace(recipe, where=(), terms=replace(recipe.terms, min_count=(source.min_count + 1) // 2))
    with quiet():
        try:
            rows, _ = count(index.without([places[at] for at in left_out]), recipe)
            return Space(Model.fit(rows, recipe.steps, recipe.measure), source, recipe.steps)
        except InputError:
            return None
