"""Choosing among spaces on half of the gold items, and reporting on the other half."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np

from firth._api._commit import DEFAULT_SPACE, check_name
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number, checked_words
from firth._base._table import Table
from firth.contexts._count import sub_corpus
from firth.corpus._index import Where
from firth.evaluate._files import GoldFiles, read_golds
from firth.evaluate._gold import Gold, Kind, NamedGold
from firth.evaluate._grid import Candidate, Specs, built_spaces, grid, split_specs
from firth.evaluate._marks import Marks, mark
from firth.evaluate._statistics import Estimate, bootstrap, point_estimate
from firth.space._space import Space

_USUAL_CONTEXTS = ("window:2", "window:5", "window:10")
_USUAL_REDUCTIONS = ("none", "svd")
_FEWEST_IN_A_HALF = 3

# What competes: a saved space, by its name, or a combination of choices.
Entrant = str | Candidate


@dataclass(frozen=True)
class Trial:
    """How one saved `space`, or one combination of choices, did.

    `tuning` is its score on the half that ranks it. `held_out` is that on the other half, with a 95% interval.
    `coverage` is the share of the items that every candidate could score.
    """

    rank: int
    space: str | None
    context: str | None
    weight: str | None
    reduce: str | None
    measure: str
    tuning: float | None
    held_out: float | None
    low: float | None
    high: float | None
    coverage: float


class _MarkedSet(NamedTuple):
    """An entrant's marks on one set, by one metric."""

    name: str
    gold: Gold
    marks: Marks


class _SetHalves(NamedTuple):
    """Masks of a set's items that every entrant could score: all of them, and each half."""

    shared: Array
    tuning: Array
    held_out: Array


class _Standing(NamedTuple):
    """An entrant's mean score on each half."""

    entrant: Entrant
    tuning: float | None
    held_out: Estimate


def tune(
    corpus: Corpus,
    files: GoldFiles,
    *,
    contexts: Specs = (),
    weights: Specs = (),
    reductions: Specs = (),
    measures: Specs = (),
    spaces: Specs = (),
    where: Where = (),
    save: str | None = None,
    seed: int = 0,
    task: Kind | None = None,
    top: int = 30_000,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table[Trial]:
    """Try every combination of the specs, and any saved `spaces`, and rank them by their mean score on the files.

    Return a row for each, the best first: `rank`; the saved `space`, or the `context`, `weight` and `reduce`; the
    `measure`; the score on the `tuning` half of the items, which gives the rank; that on the `held_out` half, with
    its 95% interval `low` to `high`; and the `coverage`, which is the share of the items that all could score.

    - `contexts`, `weights`, `reductions` and `measures`: specs to combine. Where none is given, it is `window:2`,
      `ppmi`, `svd` or `cosine`. With no choices at all, the space `words` meets three windows, with and without SVD.
    - `where`: count only the documents that meet these conditions.
    - `save`: the name of a space to build from the best combination.
    - `seed`: deals the items into halves.
    - `files`, `task`, `top`, `encoding` and `sheet`: as in `score`.

    Here only the word that is two places away tells pets from vehicles, so the wider window wins:

    >>> from pathlib import Path
    >>> import firth
    >>> pets, vehicles = "cat dog rat pig".split(), "van bus car cab".split()
    >>> texts = [f"{pet} often eats" for pet in pets] + [f"{vehicle} often stalls" for vehicle in vehicles]
    >>> corpus = firth.Corpus.build("tiny.firth", [{"text": text} for text in texts * 5], space=None)
    >>> rows = [f"{a[n]},{a[n - 1]},{b[n]}" for a, b in [(pets, vehicles), (vehicles, pets)] for n in range(4)]
    >>> _ = Path("synonyms.csv").write_text("\\n".join(["stem,answer,distractor", *rows]))
    >>> trials = firth.evaluate.tune(corpus, "synonyms.csv", contexts=["window:1", "window:2"], reductions="none")
    >>> [(trial.context, trial.held_out) for trial in trials]
    [('window:2', 1.0), ('window:1', 0.5)]
    """
    top = checked_number("top", top, 1, whole=True)
    seed = checked_number("seed", seed, 0, whole=True)
    if save is not None:
        check_name(save)
    if not (contexts or weights or reductions or measures or spaces):
        contexts = _USUAL_CONTEXTS
        reductions = _USUAL_REDUCTIONS
        if DEFAULT_SPACE in corpus.store.commit().spaces and not where:
            spaces = [DEFAULT_SPACE]

    saved = {name: corpus.space(name) for name in checked_words("spaces", spaces or None) or ()}
    index = sub_corpus(corpus.store.index(), where)
    candidates = []
    if contexts or weights or reductions or measures:
        candidates = grid(
            index.terms, where, contexts=contexts, weights=weights, reductions=reductions, measures=measures
        )
    if save and not candidates:
        raise InputError("There is no combination to save. Give --context, --weight, --reduce or --measure.")
    golds = read_golds(files, task, index.language, encoding, sheet)
    for name, gold in golds:
        if gold.kind == "priming" and len(gold.words[0]) == 2:
            raise InputError(f"{name} has no unrelated primes, so it does not show which space is better.")

    results: dict[Entrant, list[_MarkedSet]] = {}
    entrants: Iterable[tuple[Entrant, Space]] = chain(saved.items(), built_spaces(corpus, candidates))
    with stage("Tuning", len(saved) + len(candidates)) as advance:
        for entrant, space in entrants:
            results[entrant] = _marked_sets(space, golds, top)
            # Let it go before the next is built.
            del space
            advance(1)
    if not results:
        raise InputError("None of the combinations can be built. The notes say why.")

    halves = [_halves(by_entrant, seed) for by_entrant in zip(*results.values(), strict=True)]
    coverage = float(np.mean([set_halves.shared.mean() for set_halves in halves]))
    standings = [_standing(entrant, marked_sets, halves) for entrant, marked_sets in results.items()]
    standings.sort(key=lambda standing: np.inf if standing.tuning is None else -standing.tuning)
    _announce_best(corpus, [standing.entrant for standing in standings if standing.tuning is not None], save)
    return Table(Trial, (_trial(rank, standing, saved, coverage) for rank, standing in enumerate(standings, 1)))


def is_held_out(gold: Gold, seed: int) -> Array:
    """Return a mask of half the items, dealt by a hash of their words, so that the order of the file plays no part.

    Repeats of an item, even reversed, stay together. So do the items about one stem or headword.
    """
    hashes = []
    for words in gold.words:
        key = "\t".join([str(seed), *sorted(word.casefold() for word in _identifying_words(gold.kind, words))])
        hashes.append(blake2b(key.encode(errors="replace"), digest_size=8).hexdigest())
    _, ranks = np.unique(hashes, return_inverse=True)
    in_upper_half: Array = 2 * ranks > ranks.max()
    return in_upper_half


def _identifying_words(kind: Kind, words: list[str]) -> list[str]:
    if kind in ("pairs", "analogies"):
        return words
    return words[:2] if kind == "priming" else words[:1]


def _marked_sets(space: Space, golds: list[NamedGold], top: int) -> list[_MarkedSet]:
    return [
        _MarkedSet(name, gold, marks)
        for name, gold in golds
        for marks in mark(space, gold, top)
        if marks.counts_in_tuning
    ]


def _halves(by_entrant: tuple[_MarkedSet, ...], seed: int) -> _SetHalves:
    """Halve one set, given each entrant's marks on it."""
    name, gold, _ = by_entrant[0]
    shared = np.all([marked_set.marks.known for marked_set in by_entrant], axis=0)
    held_out = shared & is_held_out(gold, seed)
    tuning = shared & ~held_out
    if min(tuning.sum(), held_out.sum()) < _FEWEST_IN_A_HALF:
        raise InputError(
            f"Only {shared.sum()} of the {len(shared):,} items of {name} can be scored by every candidate, "
            "which is too few to halve. Give a larger set, or one that suits the text."
        )
    return _SetHalves(shared, tuning, held_out)


def _standing(entrant: Entrant, marked_sets: list[_MarkedSet], halves: list[_SetHalves]) -> _Standing:
    tuning_parts = []
    held_out_parts = []
    for marked_set, set_halves in zip(marked_sets, halves, strict=True):
        tuning_parts.append((marked_set.marks.statistic, set_halves.tuning))
        held_out_parts.append((marked_set.marks.statistic, set_halves.held_out))
    return _Standing(entrant, point_estimate(tuning_parts), bootstrap(held_out_parts))


def _trial(rank: int, standing: _Standing, saved: dict[str, Space], coverage: float) -> Trial:
    entrant, tuning, held_out = standing
    scores = (tuning, held_out.score, held_out.low, held_out.high, coverage)
    if isinstance(entrant, Candidate):
        return Trial(rank, None, entrant.context, entrant.weight, entrant.reduce, entrant.measure, *scores)
    return Trial(rank, entrant, None, None, None, saved[entrant].model.measure, *scores)


def _announce_best(corpus: Corpus, ranked: list[Entrant], save: str | None) -> None:
    """Say which entrant won. Build the best combination as the space `save`, or else say how to."""
    if not ranked:
        raise InputError("No candidate has a score: the gold items, or the similarities, are all alike.")
    winner = ranked[0]
    if isinstance(winner, str):
        note(f"The best is the saved space {winner}.")
    best_candidate = next((entrant for entrant in ranked if isinstance(entrant, Candidate)), None)
    if best_candidate and save:
        corpus.build_space(save, best_candidate.recipe)
        note(f"Saved the best combination as the space {save}.")
    elif isinstance(winner, Candidate):
        note(f"Build the best with: {_build_command(corpus, winner)}")


def _build_command(corpus: Corpus, candidate: Candidate) -> str:
    choices = {
        "--context": candidate.context,
        "--weight": candidate.weight,
        "--reduce": candidate.reduce,
        "--measure": candidate.measure,
    }
    arguments = ["firth", "space", str(corpus.store.folder), "tuned"]
    for flag, choice in choices.items():
        for spec in split_specs(choice):
            arguments += [flag, spec]
    for condition in candidate.recipe.where:
        arguments += ["--where", condition]
    return shlex.join(arguments)
