"""Recipes that start from another: a classic one, one in a file, or one with a step changed."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from firth._base._errors import InputError
from firth.contexts._recipe import CLASSIC_METHODS, Recipe
from firth.space._spelling import Spelling
from firth.text._terms import Terms


def named_or_saved_recipe(name_or_path: str, terms: Terms) -> Recipe:
    """Return the classic recipe of this name, with these `terms`; or else the one in this JSON file, with its own."""
    if name_or_path in CLASSIC_METHODS:
        return replace(Recipe.named(name_or_path), terms=terms)
    path = Path(name_or_path)
    if not path.exists():
        raise InputError(f"There is no recipe {name_or_path!r}. Give a file, or one of: {', '.join(CLASSIC_METHODS)}.")
    try:
        return Recipe.from_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error


def without_spelling(recipe: Recipe) -> Recipe:
    """Return the recipe with no `Spelling` step, so that its vectors come from contexts alone."""
    return replace(recipe, steps=[step for step in recipe.steps if not isinstance(step, Spelling)])


def with_dimensions(recipe: Recipe, dimensions: int) -> Recipe:
    """Return the recipe with each of its reductions set to this many dimensions. It must have one."""
    if not any(hasattr(step, "dimensions") for step in recipe.steps):
        raise InputError("--dimensions needs a recipe with a reduction.")
    size: dict[str, Any] = {"dimensions": dimensions}
    steps = [replace(step, **size) if hasattr(step, "dimensions") else step for step in recipe.steps]
    return replace(recipe, steps=steps)
