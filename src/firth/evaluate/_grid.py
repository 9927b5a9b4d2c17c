"""Every combination of some choices, built with no work done twice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from math import prod

from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._settings import checked_words
from firth._base._specs import parse_spec
from firth.contexts._choices import chosen_recipe, chosen_steps
from firth.contexts._context import Context
from firth.contexts._recipe import Recipe
from firth.corpus._index import Where
from firth.space._counts import Counts
from firth.space._measures import Measure
from firth.space._model import Model
from firth.space._space import Space
from firth.space._step import Stage, Step
from firth.text._terms import Terms

Specs = str | Sequence[str]

MAX_CANDIDATES = 1000


@dataclass(frozen=True)
class Candidate:
    context: str
    weight: str
    reduce: str
    measure: str
    recipe: Recipe

    @property
    def weighting(self) -> tuple[Step, ...]:
        return tuple(step for step in self.recipe.steps if step.stage == Stage.WEIGHTING)


def split_specs(choice: str) -> list[str]:
    """One choice may be several specs with spaces between them: `svd:300 spelling`."""
    return re.sub(r"\s*([:,=+])\s*", r"\1", choice).split() or [""]


def grid(
    terms: Terms, where: Where, contexts: Specs, weights: Specs, reductions: Specs, measures: Specs
) -> list[Candidate]:
    """A spec that cannot be read is an error. Specs that cannot go together are skipped, with a note."""
    given = {"contexts": contexts, "weights": weights, "reductions": reductions, "measures": measures}
    axes = [checked_words(name, specs or None) or () for name, specs in given.items()]
    _check(*axes)
    if (size := prod(len(axis) or 1 for axis in axes)) > MAX_CANDIDATES:
        raise InputError(f"That is {size:,} combinations, and the limit is {MAX_CANDIDATES:,}. Give fewer choices.")
    found: dict[Recipe, Candidate] = {}
    skipped: dict[str, list[str]] = {}
    usual = ["window:2"], [""], ["svd"], ["cosine"]
    for choices in product(*(axis or default for axis, default in zip(axes, usual, strict=True))):
        context, weight, reduction, measure = choices
        specs = split_specs(context), split_specs(weight) if weight else [], split_specs(reduction)
        try:
            recipe = replace(chosen_recipe(terms, None, *specs, measure), where=where)
        except InputError as error:
            skipped.setdefault(str(error), []).append(_named(*choices))
            continue
        # With no weighting named, a reduction that needs counts gets them.
        weight = weight or ("ppmi" if recipe.steps and recipe.steps[0].stage == Stage.WEIGHTING else "none")
        found.setdefault(recipe, Candidate(context, weight, reduction, measure, recipe))
    for reason, names in skipped.items():
        note(f"Skipped {names[0]}{f' and {len(names) - 1:,} more' * (len(names) > 1)}. {reason}")
    return list(found.values())


def _check(contexts: Sequence[str], weights: Sequence[str], reductions: Sequence[str], measures: Sequence[str]) -> None:
    for spec in (spec for choice in contexts for spec in split_specs(choice)):
        parse_spec(spec, Context.kinds(), "context")
    for choice in weights:
        chosen_steps([], split_specs(choice), [])
    for choice in reductions:
        chosen_steps([], [], split_specs(choice))
    for spec in measures:
        parse_spec(spec, Measure.kinds(), "measure")


def _named(*choices: str) -> str:
    return " / ".join(filter(None, choices))


def built(corpus: Corpus, candidates: list[Candidate]) -> Iterator[tuple[Candidate, Space]]:
    """Each candidate that the text allows, with its space. Only one matrix of each stage is held at a time."""
    for contexts, alike in groupby(candidates, lambda candidate: candidate.recipe.contexts):
        group = list(alike)
        try:
            counts = corpus.count(*contexts, terms=group[0].recipe.terms, where=group[0].recipe.where)
        except InputError as error:
            note(f"Skipped {group[0].context}. {error}")
            continue
        for weighting in dict.fromkeys(candidate.weighting for candidate in group):
            yield from _weighted(counts, [candidate for candidate in group if candidate.weighting == weighting])
        del counts


def _weighted(counts: Counts, group: list[Candidate]) -> Iterator[tuple[Candidate, Space]]:
    first = group[0]
    try:
        weighted = Model.fit(counts.counted.copy(), first.weighting)
    except InputError as error:
        note(f"Skipped {_named(first.context, first.weight)}. {error}")
        return
    for steps, alike in groupby(group, lambda candidate: candidate.recipe.steps):
        same, later = list(alike), steps[len(first.weighting) :]
        try:
            model = Model.fit(weighted.rows.copy(), later) if later else weighted
        except InputError as error:
            note(f"Skipped {_named(first.context, first.weight, same[0].reduce)}. {error}")
            continue
        if later:
            model = replace(model, steps=weighted.steps + model.steps, states=weighted.states + model.states)
        for candidate in same:
            yield candidate, Space(replace(model, measure=candidate.measure), counts.source, steps)
        del model
