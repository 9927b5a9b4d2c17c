"""Recipes from short specs, as `firth space` and `firth tune` take them."""

from collections.abc import Sequence
from dataclasses import replace

from firth._base._specs import parse_spec
from firth.contexts._context import Context
from firth.contexts._recipe import Recipe, RowKind
from firth.contexts._window import Window
from firth.space._step import Stage, Step, Values
from firth.text._terms import Terms


def step_kinds(*, weighting: bool) -> list[type[Step]]:
    """Return the kinds of step that are weightings, or else all the others."""
    return [kind for kind in Step.kinds() if (kind.stage == Stage.WEIGHTING) == weighting]


def chosen_steps(steps: Sequence[Step], weights: Sequence[str], reductions: Sequence[str]) -> list[Step]:
    """Return `steps` with their weightings or their reduction replaced, where specs are given.

    The spec `none` is no step. A new reduction takes the settings that its spec leaves out from an old one of its
    kind. If it needs raw counts, the old weightings are dropped.
    """
    weighting_steps = [step for step in steps if step.stage == Stage.WEIGHTING]
    later_steps = [step for step in steps if step.stage > Stage.WEIGHTING]
    if weights:
        weighting_steps = _parse_steps(weights, weighting=True)
    if reductions:
        later_steps = _parse_steps(reductions, like=steps, weighting=False)
        if not weights and any(step.needs == Values.COUNTS for step in later_steps):
            weighting_steps = []
    return weighting_steps + later_steps


def _parse_steps(specs: Sequence[str], *, weighting: bool, like: Sequence[Step] = ()) -> list[Step]:
    kinds = step_kinds(weighting=weighting)
    noun = "weighting" if weighting else "reduction"
    return [parse_spec(spec, kinds, noun, like) for spec in specs if spec.strip().lower() != "none"]


def chosen_recipe(
    base: Recipe | Terms,
    rows: RowKind | None = None,
    contexts: Sequence[str] = (),
    weights: Sequence[str] = (),
    reductions: Sequence[str] = (),
    measure: str | None = None,
) -> Recipe:
    """Return the recipe `base`, with each part for which specs are given replaced.

    If `base` is only terms, any choice of context or step starts from `window:2`, `ppmi` and `svd`, and not from
    the default recipe, whose parts are tuned to each other.
    """
    new_contexts = [parse_spec(spec, Context.kinds(), "context") for spec in contexts]
    if isinstance(base, Terms):
        row_kind = rows or "words"
        if not new_contexts and (weights or reductions) and row_kind == "words":
            new_contexts = [Window(2)]
        if new_contexts:
            base = Recipe(terms=base, rows=row_kind, contexts=new_contexts)
        else:
            base = Recipe(terms=base, rows=row_kind)
    return replace(
        base,
        rows=rows or base.rows,
        contexts=new_contexts or base.contexts,
        steps=chosen_steps(base.steps, weights, reductions),
        measure=measure or base.measure,
    )
