"""The options that change a recipe."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import firth


class Form(StrEnum):
    WORD = "word"
    STEM = "stem"
    LEMMA = "lemma"


class Characters(StrEnum):
    JOINED = "joined"
    BIGRAMS = "bigrams"
    SINGLE = "single"


TermForm = Annotated[Form | None, Option("--terms", help="Count words (the default), stems or lemmas.")]
KeepCase = Annotated[bool | None, Option("--keep-case/--fold-case", help="Tell Bath from bath. Default: fold.")]
MinCount = Annotated[
    int | None, Option("--min-count", min=1, metavar="N", help="Default: 1 to 10, by the corpus's size.")
]
StopWords = Annotated[
    str | None,
    Option("--stop-words", metavar="FILE|auto|none", help="Words to leave out; auto is the language's list."),
]
Phrases = Annotated[
    str | None, Option("--phrases", metavar="FILE|auto|none", help="Multi-word terms; auto finds them.")
]
CharacterTerms = Annotated[
    Characters | None, Option("--characters", help="Terms in scripts without spaces. Default: joined.")
]
Dimensions = Annotated[
    int | None, Option("--dimensions", min=1, metavar="N", help="Default: 50 to 300, by the corpus's size.")
]
NoSpelling = Annotated[bool, Option("--no-spelling", help="Build vectors from contexts alone.")]


def with_terms(recipe: "firth.Recipe", language: str, encoding: str | None, **options: Any) -> "firth.Recipe":
    """Options that are None leave the recipe's own setting."""
    changes = {name: value for name, value in options.items() if value is not None}
    for name, value in changes.items():
        if isinstance(value, StrEnum):
            changes[name] = value.value
        elif name in ("stop_words", "phrases"):
            changes[name] = value == "auto" if value in ("auto", "none") else word_list(Path(value), language, encoding)
    return replace(recipe, terms=replace(recipe.terms, **changes))


def word_list(path: Path, language: str, encoding: str | None) -> list[str]:
    from firth.read._table import read_words

    if not (words := read_words(path, language=language, encoding=encoding)):
        raise firth.InputError(f"{path} lists no words.")
    return words


def with_steps(recipe: "firth.Recipe", dimensions: int | None, no_spelling: bool) -> "firth.Recipe":
    steps = [step for step in recipe.steps if not (no_spelling and isinstance(step, firth.reduce.Spelling))]
    if dimensions:
        if not any(hasattr(step, "dimensions") for step in steps):
            raise firth.InputError("--dimensions needs a recipe with a reduction.")
        changes: dict[str, Any] = {"dimensions": dimensions}
        steps = [replace(step, **changes) if hasattr(step, "dimensions") else step for step in steps]
    return replace(recipe, steps=steps)
