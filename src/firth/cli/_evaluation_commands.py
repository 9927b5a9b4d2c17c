"""Commands that score spaces and searches, and tune and draw spaces."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._choices_help import WithChoices
from firth.cli._render import Destination
from firth.cli._search_options import chosen_searcher, search_options
from firth.cli._terminal import say

if TYPE_CHECKING:
    from firth.evaluate._gold import Kind

_gold_options = shared.together(
    click.argument("files", nargs=-1, required=True, type=shared.PATH, metavar="FILE..."),
    click.option(
        "--task",
        type=click.Choice(["pairs", "choices", "analogies", "categories", "priming", "thesaurus"]),
        help="What the files test. Default: what their columns show.",
    ),
    click.option(
        "--top",
        type=shared.COUNT,
        default=30_000,
        metavar="N",
        help="Analogies use the N commonest words. Default: 30000.",
    ),
    shared.encoding,
    shared.sheet,
)


def _axis(flag: str, name: str, usual: str) -> shared.Decorator:
    """Return an option that lists the specs to try for one part of a recipe."""
    return click.option(flag, name, multiple=True, metavar="SPEC", help=f"One to try; repeat it. Default: {usual}.")


@click.command("evaluate")
@shared.store
@_gold_options
@shared.space
@click.option("--queries", type=shared.PATH, metavar="FILE", help="Default: the queries.jsonl beside the judgements.")
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Such as nDCG@20. May be repeated.")
@search_options
@shared.threads
@shared.answers
def evaluate_command(
    store: Path,
    files: tuple[Path, ...],
    task: "Kind | None",
    top: int,
    encoding: str | None,
    sheet: str | None,
    space: str,
    queries: Path | None,
    metrics: tuple[str, ...],
    syntax: str | None,
    out: Destination,
    **choices: Any,
) -> None:
    """Score a space or a search against gold files.

    A FILE holds rated pairs, synonym questions, analogies, categories, priming pairs or a thesaurus. It may also be
    a WordNet folder, or the word wordnet for the one that is installed.

    It holds judgements of relevance, in BEIR's or TREC's layout, if it is named qrels or is a BEIR folder, or if
    --queries or any option below that is given.
    """
    from firth.evaluate._qrels import is_qrels

    corpus = firth.Corpus.open(store)
    retrieval_options: dict[str, Any] = {"queries": queries, "metrics": metrics, "syntax": syntax}
    retrieval_options = {name: value for name, value in retrieval_options.items() if value}
    is_about_search = retrieval_options or any(value is not None for value in choices.values())
    judgement_files = [file for file in files if is_about_search or (is_qrels(file) and not task)]
    gold_files = [file for file in files if file not in judgement_files]

    tables = []
    if gold_files:
        vectors = corpus.space(space)
        tables.append(firth.evaluate.score(vectors, gold_files, task=task, top=top, encoding=encoding, sheet=sheet))
    if judgement_files:
        searcher = chosen_searcher(corpus, choices, space=space, encoding=encoding)
        for file in judgement_files:
            tables.append(firth.evaluate.retrieval(searcher, file, encoding=encoding, **retrieval_options))
    out.write(tables[0].columns, (astuple(row) for table in tables for row in table))


@click.command("tune", cls=WithChoices)
@shared.store
@_axis("--context", "contexts", "window:2")
@_axis("--weight", "weights", "ppmi")
@_axis("--reduce", "reductions", "svd")
@_axis("--measure", "measures", "cosine")
@click.option("--space", "spaces", multiple=True, metavar="NAME", help="Compare a saved space too. May be repeated.")
@click.option("--save", metavar="NAME", help="Build the best combination as this space.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Deals items into halves. Default: 0.")
@shared.where
@_gold_options
@shared.threads
@shared.answers
def tune_command(store: Path, out: Destination, **options: Any) -> None:
    """Find the choices that score best on gold files.

    Every combination is ranked on half of the items, and reported on the other half. With no choices, the space
    words meets windows of 2, 5 and 10, with and without SVD. To try specs together, quote them: "svd spelling".
    """
    out.show(firth.evaluate.tune(firth.Corpus.open(store), **options))


@click.command("plot")
@shared.store
@click.argument("items", nargs=-1, metavar="[ITEM]...")
@click.option("-o", "--output", type=shared.PATH, required=True, metavar="FILE", help="A .png or .svg file.")
@click.option("-k", type=click.IntRange(0), default=15, metavar="N", help="Neighbours of each item. Default: 15.")
@click.option("--spectrum", is_flag=True, help="Draw the singular values instead.")
@shared.space
def plot_command(store: Path, items: tuple[str, ...], output: Path, k: int, spectrum: bool, space: str) -> None:
    """Draw items among their neighbours, or a spectrum."""
    if bool(items) == spectrum:
        raise click.UsageError("Give either some items or --spectrum.")
    vectors = firth.Corpus.open(store).space(space)
    if spectrum:
        firth.plot.spectrum(vectors, output)
    else:
        firth.plot.neighbours(vectors, items, output, k=k)
    say(f"Drew {output}.")
