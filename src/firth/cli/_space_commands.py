"""Commands that make, list, score and export whole spaces."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import firth
from firth._report import plural
from firth.cli import _options as shared
from firth.cli import _recipe_options as recipes
from firth.cli._render import Destination
from firth.cli._terminal import say


class Interchange(StrEnum):
    WORD2VEC = "word2vec"


def space(
    store: shared.Store,
    name: Annotated[str, Argument(metavar="NAME", help="The new space's name.")],
    recipe: Annotated[
        str | None, Option(metavar="FILE", help="Start from a recipe that firth spaces --recipe printed.")
    ] = None,
    where: shared.Where = None,
    terms: recipes.TermForm = None,
    keep_case: recipes.KeepCase = None,
    min_count: recipes.MinCount = None,
    stop_words: recipes.StopWords = None,
    phrases: recipes.Phrases = None,
    characters: recipes.CharacterTerms = None,
    dimensions: recipes.Dimensions = None,
    no_spelling: recipes.NoSpelling = False,
    encoding: shared.Encoding = None,
    threads: shared.Threads = None,
) -> None:
    """Build a named space, replacing any of that name."""
    corpus = firth.Corpus.open(store)
    index = corpus._index()
    plan = _read_recipe(Path(recipe)) if recipe else firth.Recipe(terms=index.terms)
    options = {"form": terms, "keep_case": keep_case, "min_count": min_count, "characters": characters}
    plan = recipes.with_terms(plan, index.language, encoding, stop_words=stop_words, phrases=phrases, **options)
    built = corpus.build_space(
        name, replace(recipes.with_steps(plan, dimensions, no_spelling), where=where or plan.where)
    )
    say(f"The space {name} has {plural(len(built), 'item')} in {plural(built.dimensions, 'dimension')}.")


def _read_recipe(path: Path) -> "firth.Recipe":
    try:
        return firth.Recipe.from_json(path.read_bytes())
    except OSError as error:
        raise firth.InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error


def spaces(
    store: shared.Store,
    refresh: Annotated[bool, Option("--refresh", help="Rebuild the spaces that are out of date.")] = False,
    delete: Annotated[str | None, Option(metavar="NAME", help="Delete a space.")] = None,
    recipe: Annotated[str | None, Option(metavar="NAME", help="Print a space's settings as JSON instead.")] = None,
    format: shared.OutputFormat = None,
    output: shared.Output = None,
    threads: shared.Threads = None,
) -> None:
    """List, refresh or delete spaces, or print one's recipe."""
    destination, corpus = Destination(format, output), firth.Corpus.open(store)
    if delete:
        corpus.delete_space(delete)
    if refresh:
        say(f"Refreshed {plural(len(corpus.refresh()), 'space')}.")
    if recipe:
        destination.write_lines([corpus.space(recipe).recipe.to_json() + "\n"])
    else:
        destination.show(corpus.spaces())


def evaluate(
    store: shared.Store,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Rated pairs or analogies.")],
    top: Annotated[int, Option(min=1, metavar="N", help="Analogies use this many of the commonest words.")] = 30_000,
    encoding: shared.Encoding = None,
    space: shared.SpaceName = "words",
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Score a space against gold files."""
    destination = Destination(format, output)
    destination.show(firth.evaluate.score(firth.Corpus.open(store).space(space), files, top=top, encoding=encoding))


def export(
    store: shared.Store,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")],
    to: Annotated[Interchange, Option(help="The format.")] = Interchange.WORD2VEC,
    space: shared.SpaceName = "words",
) -> None:
    """Write a space's vectors for other tools."""
    firth.Corpus.open(store).space(space).export(output, to.value)
    say(f"Wrote {output}.")
