"""Commands that make and list whole spaces."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli import _recipe_options as recipes
from firth.cli._choices_help import WithChoices
from firth.cli._render import Destination
from firth.cli._terminal import say


@click.command("space", cls=WithChoices)
@shared.store
@click.argument("name")
@click.option(
    "--rows",
    type=click.Choice(["words", "tokens", "documents", "paragraphs", "sentences", "slots", "pairs"]),
    help="What to compare. Default: words.",
)
@click.option("--context", "contexts", multiple=True, metavar="SPEC", help="What to count. May be repeated.")
@click.option("--weight", "weights", multiple=True, metavar="SPEC|none", help="May be repeated; applied in order.")
@click.option("--reduce", "reductions", multiple=True, metavar="SPEC|none", help="none keeps the space sparse.")
@click.option("--measure", metavar="SPEC", help="How rows are compared. Default: cosine.")
@click.option(
    "--recipe",
    metavar="NAME|FILE",
    help="Start from lsa, hal, random-indexing, lin, dependency, or what spaces --show-recipe printed.",
)
@click.option("--targets", type=shared.PATH, metavar="FILE", help="Only these words get rows.")
@click.option("--context-words", type=shared.PATH, metavar="FILE", help="Only these words are contexts.")
@click.option("--counts", type=shared.PATH, metavar="FILE", help="Your own counts: triples or Matrix Market.")
@shared.where
@recipes.options
@shared.encoding
@shared.resources
def space_command(store: Path, name: str, counts: Path | None, **options: Any) -> None:
    """Build a named space, replacing any of that name.

    With no choices, it is the default space. Any --context, --weight or --reduce starts from
    --context window:2 --weight ppmi --reduce svd instead.
    """
    corpus = firth.Corpus.open(store)
    space = (
        _from_counts(corpus, name, counts, options) if counts else corpus.build_space(name, _recipe(corpus, options))
    )
    say(f"The space {name} has {plural(len(space), 'item')} in {plural(space.dimensions, 'dimension')}.")


def _recipe(corpus: "firth.Corpus", options: dict[str, Any]) -> "firth.Recipe":
    from firth.contexts._choices import chosen_recipe
    from firth.contexts._recipe import NAMED

    index, source = corpus.store.index(), options["recipe"]
    base: firth.Recipe | firth.Terms = index.terms
    if source in NAMED:
        base = replace(firth.Recipe.named(source), terms=index.terms)
    elif source and not Path(source).exists():
        raise firth.InputError(f"There is no recipe {source!r}. Give a file, or one of: {', '.join(NAMED)}.")
    elif source:
        base = _read_recipe(Path(source))
    choices = {name: options[name] for name in ("rows", "contexts", "weights", "reductions", "measure")}
    recipe = recipes.changed(chosen_recipe(base, **choices), index.language, options)
    lists: dict[str, Any] = {
        name: recipes.word_list(options[name], index.language, options["encoding"])
        for name in ("targets", "context_words")
        if options[name]
    }
    return replace(recipe, where=options["where"] or recipe.where, **lists)


def _from_counts(corpus: "firth.Corpus", name: str, path: Path, options: dict[str, Any]) -> "firth.Space":
    from firth._api._outside import read_counts
    from firth.contexts._choices import chosen_steps

    weights, reductions, measure, encoding = map(options.pop, ("weights", "reductions", "measure", "encoding"))
    if options.pop("keep_case") is not None or any(options.values()):
        raise click.UsageError("With --counts, the only choices are --weight, --reduce and --measure.")
    steps = chosen_steps([firth.weight.PPMI(), firth.reduce.SVD()], weights, reductions)
    space = read_counts(path, encoding=encoding).fit(*steps, measure=measure or "cosine")
    corpus.save_space(name, space)
    return space


def _read_recipe(path: Path) -> "firth.Recipe":
    try:
        return firth.Recipe.from_json(path.read_bytes())
    except OSError as error:
        raise firth.InputError(f"Cannot read the recipe {path}: {error.strerror}.") from error


@click.command("spaces")
@shared.store
@click.option("--refresh", is_flag=True, help="Rebuild the spaces that are out of date.")
@click.option("--update", metavar="NAME", help="Take the added documents into a space, without a rebuild.")
@click.option("--delete", metavar="NAME", help="Delete a space.")
@click.option("--show-recipe", "recipe", metavar="NAME", help="Print a space's settings as JSON instead.")
@shared.resources
@shared.answers
def spaces_command(
    store: Path, refresh: bool, update: str | None, delete: str | None, recipe: str | None, out: Destination
) -> None:
    """List, refresh, update or delete spaces, or print one's recipe."""
    corpus = firth.Corpus.open(store)
    if delete:
        corpus.delete_space(delete)
    if update:
        corpus.update_space(update)
    if refresh:
        say(f"Refreshed {plural(len(corpus.refresh()), 'space')}.")
    if recipe:
        out.write_lines([corpus.space(recipe).recipe.to_json() + "\n"])
    else:
        out.show(corpus.spaces())


@click.command("models")
@shared.store
@click.option("--delete", metavar="NAME", help="Delete a model.")
@shared.answers
def models_command(store: Path, delete: str | None, out: Destination) -> None:
    """List or delete the models that were trained."""
    corpus = firth.Corpus.open(store)
    if delete:
        corpus.delete_model(delete)
    out.show(corpus.models())
