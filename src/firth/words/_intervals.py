"""How far a similarity would move if the corpus had other documents of the same kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import quiet, stage
from firth._base._table import Table
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._count import count, sub_corpus
from firth.contexts._recipe import Recipe
from firth.corpus._index import Index
from firth.space._model import Model
from firth.space._space import Space
from firth.words._arguments import words_of
from firth.words._vectors import why_lacking

_HALVES = 12
# A pair needs a score in this many of the halves.
_FEWEST_HALVES = 8
_FEWEST_DOCUMENTS = 10


@dataclass(frozen=True)
class Interval:
    """A pair's similarity. `low` and `high` bound a 95% interval; where there is none, `status` says why."""

    a: str
    b: str
    similarity: float | None = None
    low: float | None = None
    high: float | None = None
    status: str = "ok"


def intervals(
    corpus: Corpus, pairs: Iterable[Sequence[str]], *, measure: str | None = None, space: str = DEFAULT_SPACE
) -> Table[Interval]:
    """Return each pair's similarity, with an interval from building the space again on 12 random halves of the text.

    That takes as long for one pair as for thousands. The `measure` is by default the space's own.

    Each row has the words `a` and `b`, their `similarity`, and the `low` and `high` ends of a 95% interval: the
    similarity ± Student's t × the standard deviation over the halves. Where there is none, `status` says why.
    """
    whole = corpus.space(space)
    word_pairs = [words_of(pair, "A pair") for pair in pairs]
    if any(len(pair) != 2 for pair in word_pairs):
        raise InputError('Give pairs of words, as in [("cat", "dog")].')
    whole.model.measure_named(measure)  # A wrong one is an error even if no pair is known.
    source = _current_source(whole, space)
    index = sub_corpus(source.current(), source.requested.where)
    if index.document_count < _FEWEST_DOCUMENTS:
        raise InputError(f"An interval needs {_FEWEST_DOCUMENTS} documents. Cut them up: firth build --split paragraph")

    scores: dict[tuple[str, str], list[float]] = {(a, b): [] for a, b in word_pairs if a in whole and b in whole}
    with stage("Resampling", _HALVES) as advance:
        for seed in range(_HALVES if scores else 0):
            half = _space_of_half(index, whole.recipe, source, seed)
            for (a, b), scores_in_halves in scores.items():
                if half and a in half and b in half:
                    scores_in_halves.append(half.similarity(a, b, measure=measure))
            advance(1)
    return Table(Interval, (_interval(whole, a, b, scores.get((a, b), []), measure) for a, b in word_pairs))


def _current_source(space: Space, name: str) -> CorpusSource:
    """Return the text behind a space of words, which must be the store's text as it is now."""
    source = space.source
    if not isinstance(source, CorpusSource) or source.requested.rows != "words":
        raise InputError(f"An interval needs a space of words that was counted from this store, which {name} is not.")
    if source.current().revision != source.revision:
        raise InputError(f"An interval needs the text that {name} was counted from. Run: firth spaces STORE --refresh")
    return source


def _space_of_half(index: Index, recipe: Recipe, source: CorpusSource, seed: int) -> Space | None:
    """Return the recipe's space for a random half of the documents, or None if they have too little text to count."""
    places = [place for _, place in index.places()]
    left_out = np.random.default_rng(seed).permutation(len(places))[: len(places) // 2].tolist()
    terms = replace(recipe.terms, min_count=(source.min_count + 1) // 2)
    recipe = replace(recipe, where=(), terms=terms)
    with quiet():
        try:
            rows, _ = count(index.without([places[document] for document in left_out]), recipe)
            return Space(Model.fit(rows, recipe.steps, recipe.measure), source, recipe.steps)
        except InputError:
            return None


def _interval(space: Space, a: str, b: str, scores_in_halves: list[float], measure: str | None) -> Interval:
    from scipy.special import stdtrit

    lacking = [word for word in dict.fromkeys((a, b)) if word not in space]
    if lacking:
        return Interval(a, b, status=why_lacking(space, lacking))
    similarity = space.similarity(a, b, measure=measure)
    if len(scores_in_halves) < _FEWEST_HALVES:
        return Interval(a, b, similarity, status="no interval: in too few documents")
    # Halves of one corpus vary about as whole corpora do, but less text shifts their mean: use only the spread.
    student_t = stdtrit(len(scores_in_halves) - 1, 0.975)
    margin = float(student_t * np.std(scores_in_halves, ddof=1))
    ends = np.array([similarity - margin, similarity + margin])
    if space.model.measure_named(measure).spec_name() == "cosine":
        ends = ends.clip(-1, 1)
    low, high = ends.tolist()
    return Interval(a, b, similarity, round(low, 4), round(high, 4))
