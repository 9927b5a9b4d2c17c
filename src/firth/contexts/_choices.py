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
    return [kind for kind in Step.kinds() if (kind.stage == Stage.WEIGHTING) == weighting]


def chosen_steps(steps: Sequence[Step], weights: Sequence[str], reductions: Sequence[str]) -> list[Step]:
    """`steps` with their weightings or their reduction replaced, where specs are given. The spec `none` is no step."""
    first = _parsed(weights, weighting=True) if weights else [s for s in steps if s.stage == Stage.WEIGHTING]
    last = (
        _parsed(reductions, steps, weighting=False) if reductions else [s for s in steps if s.stage > Stage.WEIGHTING]
    )
    wants_counts = reductions and any(step.needs == Values.COUNTS for step in last)
    return last if wants_counts and not weights else first + last


def _parsed(specs: Sequence[str], like: Sequence[Step] = (), *, weighting: bool) -> list[Step]:
    kinds, what = step_kinds(weighting=weighting), "weighting" if weighting else "reduction"
    return [parse_spec(spec, kinds, what, like) for spec in specs if spec.strip().lower() != "none"]


def chosen_recipe(
    base: Recipe | Terms,
    rows: RowKind | None = None,
    contexts: Sequence[str] = (),
    weights: Sequence[str] = (),
    reductions: Sequence[str] = (),
    measure: str | None = None,
) -> Recipe:
    """With terms for a base, any choice of context or step starts from `window:2`, `ppmi` and `svd`."""
    counted = [parse_spec(spec, Context.kinds(), "context") for spec in contexts]
    if isinstance(base, Terms):
        if not counted and (weights or reductions) and rows in (None, "words"):
            counted = [Window(2)]
        given = {"contexts": counted} if counted else {}
        base = Recipe(terms=base, rows=rows or "words", **given)  # type: ignore[arg-type]
    return replace(
        base,
        rows=rows or base.rows,
        contexts=counted or base.contexts,
        steps=chosen_steps(base.steps, weights, reductions),
        measure=measure or base.measure,
    )
