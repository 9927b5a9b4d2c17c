"""Commands that make and list whole spaces."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli._choices_help import WithChoices
from firth.cli._options import word_list
from firth.cli._recipe_options import RecipeChanges, recipe_options
from firth.cli._render import Destination
from firth.cli._summaries import report_space
from firth.cli._terminal import say

if TYPE_CHECKING:
    from firth.contexts._recipe import RowKind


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
    "base_name",
    metavar="NAME|FILE",
    help="Start from lsa, hal, random-indexing, lin, dependency, or what spaces --show-recipe printed.",
)
@click.option("--targets", type=shared.PATH, metavar="FILE", help="Only these words get rows.")
@click.option("--context-words", type=shared.PATH, metavar="FILE", help="Only these words are contexts.")
@click.option("--counts", type=shared.PATH, metavar="FILE", help="Your own counts: triples or Matrix Market.")
@shared.where
@recipe_options
@shared.encoding
@shared.resources
def space_command(
    store: Path,
    name: str,
    rows: "RowKind | None",
    contexts: tuple[str, ...],
    weights: tuple[str, ...],
    reductions: tuple[str, ...],
    measure: str | None,
    base_name: str | None,
    targets: Path | None,
    context_words: Path | None,
    counts: Path | None,
    where: tuple[str, ...],
    changes: RecipeChanges,
    encoding: str | None,
) -> None:
    """Build a named space, replacing any of that name.

    With no choices, it is the default space. Any --context, --weight or --reduce starts from
    --context window:2 --weight ppmi --reduce svd instead.
    """
    from firth.contexts._recipe_specs import chosen_recipe, chosen_steps
    from firth.contexts._recipe_variants import named_or_saved_recipe

    corpus = firth.Corpus.open(store)
    if counts:
        if rows or contexts or base_name or targets or context_words or where or changes != RecipeChanges():
            raise click.UsageError("With --counts, the only choices are --weight, --reduce and --measure.")
        steps = chosen_steps([firth.weight.PPMI(), firth.reduce.SVD()], weights, reductions)
        space = firth.read_counts(counts, encoding=encoding).fit(*steps, measure=measure or "cosine")
        corpus.save_space(name, space)
    else:
        index = corpus.store.index()
        base = named_or_saved_recipe(base_name, index.terms) if base_name else index.terms
        recipe = chosen_recipe(base, rows, contexts=contexts, weights=weights, reductions=reductions, measure=measure)
        recipe = changes.applied_to(recipe, index.language, encoding)
        recipe = replace(
            recipe,
            targets=word_list(targets, index.language, encoding) if targets else recipe.targets,
            context_words=word_list(context_words, index.language, encoding) if context_words else recipe.context_words,
            where=where or recipe.where,
        )
        space = corpus.build_space(name, recipe)
    report_space(name, space)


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
        refreshed = corpus.refresh()
        say(f"Refreshed {plural(len(refreshed), 'space')}.")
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
