"""Commands that make, list, score and export whole spaces."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import firth
from firth._report import plural
from firth.cli import _options as shared
from firth.cli import _recipe_options as recipes
from firth.cli._render import Destination
from firth.cli._terminal import say


@click.command("space")
@shared.store
@click.argument("name")
@click.option("--recipe", metavar="FILE", help="Start from a recipe that firth spaces --recipe printed.")
@shared.where
@recipes.options
@shared.encoding
@shared.threads
def space_command(store: Path, name: str, recipe: str | None, where: tuple[str, ...], **options: Any) -> None:
    """Build a named space, replacing any of that name."""
    corpus = firth.Corpus.open(store)
    index = corpus._index()
    plan = _read_recipe(Path(recipe)) if recipe else firth.Recipe(terms=index.terms)
    space = corpus.build_space(name, replace(recipes.changed(plan, index.language, options), where=where or plan.where))
    say(f"The space {name} has {plural(len(space), 'item')} in {plural(space.dimensions, 'dimension')}.")


def _read_recipe(path: Path) -> "firth.Recipe":
    try:
        return firth.Recipe.from_json(path.read_bytes())
    except OSError as error:
        raise firth.InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error


@click.command("spaces")
@shared.store
@click.option("--refresh", is_flag=True, help="Rebuild the spaces that are out of date.")
@click.option("--delete", metavar="NAME", help="Delete a space.")
@click.option("--recipe", metavar="NAME", help="Print a space's settings as JSON instead.")
@shared.threads
@shared.answers
def spaces_command(store: Path, refresh: bool, delete: str | None, recipe: str | None, out: Destination) -> None:
    """List, refresh or delete spaces, or print one's recipe."""
    corpus = firth.Corpus.open(store)
    if delete:
        corpus.delete_space(delete)
    if refresh:
        say(f"Refreshed {plural(len(corpus.refresh()), 'space')}.")
    if recipe:
        out.write_lines([corpus.space(recipe).recipe.to_json() + "\n"])
    else:
        out.show(corpus.spaces())


@click.command("evaluate")
@shared.store
@click.argument("files", nargs=-1, required=True, type=shared.PATH, metavar="FILE...")
@click.option(
    "--top", type=shared.COUNT, default=30_000, metavar="N", help="Analogies use the N commonest words. Default: 30000."
)
@shared.encoding
@shared.space
@shared.answers
def evaluate_command(store: Path, space: str, out: Destination, **options: Any) -> None:
    """Score a space against rated pairs or analogies."""
    out.show(firth.evaluate.score(firth.Corpus.open(store).space(space), **options))


@click.command("export")
@shared.store
@click.option("-o", "--output", "path", type=shared.PATH, required=True, metavar="FILE", help="The file to write.")
@click.option("--to", type=click.Choice(["word2vec"]), default="word2vec", help="The format.")
@shared.space
def export_command(store: Path, space: str, **options: Any) -> None:
    """Write a space's vectors for other tools."""
    firth.Corpus.open(store).space(space).export(**options)
    say(f"Wrote {options['path']}.")
