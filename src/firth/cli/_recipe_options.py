"""The options that change a recipe."""

from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

import firth
from firth.cli._options import COUNT, Function, together, word_list

_options = together(
    click.option("--terms", "form", type=click.Choice(["word", "stem", "lemma"]), help="What to count. Default: word."),
    click.option("--keep-case/--fold-case", default=None, help="Tell Bath from bath, or not. Default: fold."),
    click.option("--min-count", type=COUNT, metavar="N", help="Default: from 1 to 10, by the corpus's size."),
    click.option("--stop-words", metavar="FILE|auto|none", help="Words to leave out; auto is the language's list."),
    click.option("--phrases", metavar="FILE|auto|none", help="Multi-word terms; auto finds them."),
    click.option(
        "--characters",
        type=click.Choice(["joined", "bigrams", "single"]),
        help="The terms of scripts without spaces. Default: joined.",
    ),
    click.option("--dimensions", type=COUNT, metavar="N", help="Default: from 50 to 300, by the corpus's size."),
    click.option("--no-spelling", is_flag=True, help="Build vectors from contexts alone."),
)


class RecipeChanges(NamedTuple):
    """The values of the options above. Where one is None, the recipe keeps what it has."""

    form: str | None = None
    keep_case: bool | None = None
    min_count: int | None = None
    stop_words: str | None = None
    phrases: str | None = None
    characters: str | None = None
    dimensions: int | None = None
    no_spelling: bool = False

    def applied_to(self, recipe: "firth.Recipe", language: str, encoding: str | None) -> "firth.Recipe":
        """Return the recipe with these changes. `language` and `encoding` are for reading lists of words."""
        from firth.contexts._recipe_variants import with_dimensions, without_spelling

        term_settings: dict[str, Any] = {
            "form": self.form,
            "keep_case": self.keep_case,
            "min_count": self.min_count,
            "stop_words": list_or_switch(self.stop_words, language, encoding),
            "phrases": list_or_switch(self.phrases, language, encoding),
            "characters": self.characters,
        }
        if self.no_spelling:
            recipe = without_spelling(recipe)
        if self.dimensions:
            recipe = with_dimensions(recipe, self.dimensions)
        changed_settings = {name: value for name, value in term_settings.items() if value is not None}
        return replace(recipe, terms=replace(recipe.terms, **changed_settings))


def recipe_options(function: Function) -> Function:
    """Add the options that change a recipe, and pass them as one `RecipeChanges`, named `changes`."""

    @_options
    @wraps(function)
    def command(**options: Any) -> None:
        values = {name: options.pop(name) for name in RecipeChanges._fields}
        function(changes=RecipeChanges(**values), **options)

    return command


def list_or_switch(value: str | None, language: str, encoding: str | None) -> list[str] | bool | None:
    """Return what an option of the form FILE|auto|none means: the file's words, True or False. None stays None."""
    if value is None:
        return None
    if value in ("auto", "none"):
        return value == "auto"
    return word_list(Path(value), language, encoding)
