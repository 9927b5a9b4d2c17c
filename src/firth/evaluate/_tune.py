"""Choosing among spaces on half of the gold items, and reporting on the other half."""

import shlex
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain

import numpy as np

from firth._api._commit import DEFAULT_SPACE, check_name
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number, checked_words
from firth._base._table import Table
from firth.contexts._count import selected
from firth.corpus._index import Where
from firth.evaluate._files import Files, read_golds
from firth.evaluate._gold import Gold, Kind
from firth.evaluate._grid import Candidate, Specs, built, grid, split_specs
from firth.evaluate._marks import Marks, marks
from firth.evaluate._statistics import bootstrap, point
from firth.space._space import Space

_USUAL_CONTEXTS = ("window:2", "window:5", "window:10")
_USUAL_REDUCTIONS = ("none", "svd")
_FEWEST_IN_A_HALF = 3


@dataclass(frozen=True)
class Trial:
    """A saved `space`, or a combination of choices.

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


def tune(
    corpus: Corpus,
    files: Files,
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

    Where no spec is given, it is `window:2`, `ppmi`, `svd` or `cosine`. With no choices at all, the space `words`
    meets three windows, with and without SVD. `save` names a space to build from the best combination, and `seed`
    deals the items into halves. The rest is as in `score`.
    """
    top, seed = checked_number("top", top, 1, whole=True), checked_number("seed", seed, 0, whole=True)
    if save is not None:
        check_name(save)
    if not (contexts or weights or reductions or measures or spaces):
        contexts, reductions = _USUAL_CONTEXTS, _USUAL_REDUCTIONS
        spaces = [name for name in corpus.store.commit().spaces if name == DEFAULT_SPACE and not where]
    saved = {name: corpus.space(name) for name in checked_words("spaces", spaces or None) or ()}
    index, has_grid = selected(corpus.store.index(), where), contexts or weights or reductions or measures
    candidates = grid(index.terms, where, contexts, weights, reductions, measures) if has_grid else []
    if save and not candidates:
        raise InputError("There is no combination to save. Give --context, --weight, --reduce or --measure.")
    golds = read_golds(files, task, index.language, encoding, sheet)
    for name, gold in golds:
        if gold.kind == "priming" and len(gold.words[0]) == 2:
            raise InputError(f"{name} has no unrelated primes, so it does not show which space is better.")
    results: dict[str | Candidate, list[Marks]] = {}
    with stage("Tuning", len(saved) + len(candidates)) as advance:
        for entrant, space in chain[tuple[str | Candidate, Space]](saved.items(), built(corpus, candidates)):
            found = [(named, marked) for named in golds for marked in marks(space, named[1], top) if marked.decide]
            sets, results[entrant] = [named for named, _ in found], [marked for _, marked in found]
            del space
            advance(1)
    if not results:
        raise InputError("None of the combinations can be built. The notes say why.")
    trials = _ranked(results, sets, saved, seed)
    _conclude(corpus, [(entrant, trial) for entrant, trial in trials if trial.tuning is not None], save)
    return Table(Trial, (trial for _, trial in trials))


def held_out(gold: Gold, seed: int) -> Array:
    """A half that does not depend on the order of the file. Repeats of an item, even reversed, stay together."""
    width = None if gold.kind in ("pairs", "analogies") else 2 if gold.kind == "priming" else 1
    keys = ("\t".join([str(seed), *sorted(word.casefold() for word in item[:width])]) for item in gold.words)
    hashes = [blake2b(key.encode(errors="replace"), digest_size=8).hexdigest() for key in keys]
    places = np.unique(hashes, return_inverse=True)[1]
    half: Array = 2 * places > places.max()
    return half


def _ranked(
    results: dict[str | Candidate, list[Marks]], sets: list[tuple[str, Gold]], saved: dict[str, Space], seed: int
) -> list[tuple[str | Candidate, Trial]]:
    shared = [np.all([marked.known for marked in each], axis=0) for each in zip(*results.values(), strict=True)]
    late = [known & held_out(gold, seed) for known, (_, gold) in zip(shared, sets, strict=True)]
    early = [known & ~half for known, half in zip(shared, late, strict=True)]
    for (name, _), known, *halves in zip(sets, shared, early, late, strict=True):
        if min(half.sum() for half in halves) < _FEWEST_IN_A_HALF:
            raise InputError(
                f"Only {known.sum()} of the {len(known):,} items of {name} can be scored by every candidate, "
                "which is too few to halve. Give a larger set, or one that suits the text."
            )
    coverage = float(np.mean([known.mean() for known in shared]))
    statistics = {entrant: [marked.statistic for marked in each] for entrant, each in results.items()}
    tuning = {entrant: point(list(zip(each, early, strict=True))) for entrant, each in statistics.items()}
    trials = []
    for rank, entrant in enumerate(sorted(results, key=lambda e: (tuning[e] is None, -(tuning[e] or 0))), 1):
        names: tuple[str | None, str | None, str | None, str | None, str] = (
            (entrant, None, None, None, saved[entrant].model.measure)
            if isinstance(entrant, str)
            else (None, entrant.context, entrant.weight, entrant.reduce, entrant.measure)
        )
        found = bootstrap(list(zip(statistics[entrant], late, strict=True)))
        trials.append((entrant, Trial(rank, *names, tuning[entrant], found.score, found.low, found.high, coverage)))
    return trials


def _conclude(corpus: Corpus, ranked: list[tuple[str | Candidate, Trial]], save: str | None) -> None:
    if not ranked:
        raise InputError("No candidate has a score: the gold items, or the similarities, are all alike.")
    if isinstance(winner := ranked[0][0], str):
        note(f"The best is the saved space {winner}.")
    if not (best := next((entrant for entrant, _ in ranked if isinstance(entrant, Candidate)), None)):
        return
    if save:
        corpus.build_space(save, best.recipe)
        note(f"Saved the best combination as the space {save}.")
    elif best is winner:
        choices = {"context": best.context, "weight": best.weight, "reduce": best.reduce, "measure": best.measure}
        flags = [f"--{flag} {shlex.quote(spec)}" for flag, choice in choices.items() for spec in split_specs(choice)]
        flags += [f"--where {shlex.quote(condition)}" for condition in best.recipe.where]
        note(f"Build the best with: firth space {shlex.quote(str(corpus.store.folder))} tuned {' '.join(flags)}")
