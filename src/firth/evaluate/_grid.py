"""Every combination of some choices of context, weighting, reduction and measure, built with no work done twice."""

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
from firth.contexts._context import Context
from firth.contexts._recipe import Recipe
from firth.contexts._recipe_specs import chosen_recipe, chosen_steps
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
    """One combination: its four choices as they were typed, and the recipe that they make."""

    context: str
    weight: str
    reduce: str
    measure: str
    recipe: Recipe

    @property
    def weighting(self) -> tuple[Step, ...]:
        """The recipe's first steps, which weight the counts."""
        return tuple(step for step in self.recipe.steps if step.stage == Stage.WEIGHTING)


def split_specs(choice: str) -> list[str]:
    """Return the specs in one choice, which may have several with spaces between them: `svd:300 spelling`."""
    return re.sub(r"\s*([:,=+])\s*", r"\1", choice).split() or [""]


def grid(
    terms: Terms, where: Where, *, contexts: Specs, weights: Specs, reductions: Specs, measures: Specs
) -> list[Candidate]:
    """Return a candidate for each distinct recipe that the choices make, with those that share work side by side.

    A spec that cannot be read is an error. Specs that cannot go together are skipped, with a note.
    """
    contexts = _listed("contexts", contexts)
    weights = _listed("weights", weights)
    reductions = _listed("reductions", reductions)
    measures = _listed("measures", measures)
    _check_specs(contexts, weights, reductions, measures)
    axes = [contexts or ["window:2"], weights or [""], reductions or ["svd"], measures or ["cosine"]]
    size = prod(map(len, axes))
    if size > MAX_CANDIDATES:
        raise InputError(f"That is {size:,} combinations, and the limit is {MAX_CANDIDATES:,}. Give fewer choices.")

    candidates: dict[Recipe, Candidate] = {}
    skipped_by_reason: dict[str, list[str]] = {}
    for choices in product(*axes):
        try:
            candidate = _candidate(terms, where, *choices)
        except InputError as error:
            skipped_by_reason.setdefault(str(error), []).append(_label(*choices))
        else:
            candidates.setdefault(candidate.recipe, candidate)
    for reason, (first, *others) in skipped_by_reason.items():
        skipped = f"{first} and {len(others):,} more" if others else first
        note(f"Skipped {skipped}. {reason}")
    return list(candidates.values())


def _listed(name: str, choices: Specs) -> Sequence[str]:
    return checked_words(name, choices or None) or ()


def _check_specs(
    contexts: Sequence[str], weights: Sequence[str], reductions: Sequence[str], measures: Sequence[str]
) -> None:
    """Read each choice alone, so that a misspelt one is an error and is not merely skipped."""
    for choice in contexts:
        for spec in split_specs(choice):
            parse_spec(spec, Context.kinds(), "context")
    for choice in weights:
        chosen_steps([], split_specs(choice), [])
    for choice in reductions:
        chosen_steps([], [], split_specs(choice))
    for choice in measures:
        parse_spec(choice, Measure.kinds(), "measure")


def _candidate(terms: Terms, where: Where, context: str, weight: str, reduction: str, measure: str) -> Candidate:
    weight_specs = split_specs(weight) if weight else []
    recipe = chosen_recipe(terms, None, split_specs(context), weight_specs, split_specs(reduction), measure)
    if not weight:
        # With no weighting named, a reduction that needs counts gets them, and any other gets PPMI.
        is_weighted = bool(recipe.steps) and recipe.steps[0].stage == Stage.WEIGHTING
        weight = "ppmi" if is_weighted else "none"
    return Candidate(context, weight, reduction, measure, replace(recipe, where=where))


def _label(*choices: str) -> str:
    return " / ".join(filter(None, choices))


def built_spaces(corpus: Corpus, candidates: list[Candidate]) -> Iterator[tuple[Candidate, Space]]:
    """Yield each candidate that the text allows, with its space. Only one matrix of each stage is held at a time."""
    for contexts, with_contexts in groupby(candidates, lambda candidate: candidate.recipe.contexts):
        group = list(with_contexts)
        first = group[0]
        try:
            counts = corpus.count(*contexts, terms=first.recipe.terms, where=first.recipe.where)
        except InputError as error:
            note(f"Skipped {first.context}. {error}")
            continue
        for weighting in dict.fromkeys(candidate.weighting for candidate in group):
            yield from _weighted_spaces(counts, [candidate for candidate in group if candidate.weighting == weighting])
        del counts


def _weighted_spaces(counts: Counts, candidates: list[Candidate]) -> Iterator[tuple[Candidate, Space]]:
    """Yield the spaces of candidates that share their counts and their weighting."""
    first = candidates[0]
    try:
        weighted = Model.fit(counts.counted.copy(), first.weighting)
    except InputError as error:
        note(f"Skipped {_label(first.context, first.weight)}. {error}")
        return
    for steps, with_steps in groupby(candidates, lambda candidate: candidate.recipe.steps):
        group = list(with_steps)
        try:
            model = _fitted_further(weighted, steps[len(first.weighting) :])
        except InputError as error:
            note(f"Skipped {_label(first.context, first.weight, group[0].reduce)}. {error}")
            continue
        for candidate in group:
            yield candidate, Space(replace(model, measure=candidate.measure), counts.source, steps)
        del model


def _fitted_further(weighted: Model, later_steps: Sequence[Step]) -> Model:
    """Return the model that has these steps after its weighting, and leave `weighted` as it is."""
    if not later_steps:
        return weighted
    model = Model.fit(weighted.rows.copy(), later_steps)
    return replace(model, steps=weighted.steps + model.steps, states=weighted.states + model.states)
