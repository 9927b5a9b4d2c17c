"""The options that change a recipe."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli._options import COUNT, together

_TERM_OPTIONS = ("form", "keep_case", "min_count", "stop_words", "phrases", "characters")

options = together(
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


def changed(recipe: "firth.Recipe", language: str, given: dict[str, Any]) -> "firth.Recipe":
    """The recipe with the options that were given, which are taken out of `given`."""
    terms = {name: value for name in _TERM_OPTIONS if (value := given.pop(name)) is not None}
    for name in terms.keys() & {"stop_words", "phrases"}:
        is_file = terms[name] not in ("auto", "none")
        terms[name] = word_list(Path(terms[name]), language, given["encoding"]) if is_file else terms[name] == "auto"
    steps = list(recipe.steps)
    if given.pop("no_spelling"):
        steps = [step for step in steps if not isinstance(step, firth.reduce.Spelling)]
    if (size := {"dimensions": given.pop("dimensions")})["dimensions"]:
        if not any(hasattr(step, "dimensions") for step in steps):
            raise firth.InputError("--dimensions needs a recipe with a reduction.")
        steps = [replace(step, **size) if hasattr(step, "dimensions") else step for step in steps]
    return replace(recipe, terms=replace(recipe.terms, **terms), steps=steps)


def word_list(path: Path, language: str, encoding: str | None) -> list[str]:
    from firth.read._word_lists import read_words

    if not (words := read_words(path, language=language, encoding=encoding)):
        raise firth.InputError(f"{path} lists no words.")
    return words
