"""The command that lists every item's neighbours."""

from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._render import Destination


@click.command("thesaurus")
@shared.store
@shared.limit(10, "neighbours of each item")
@click.option("--measure", metavar="SPEC", help="How to compare. Default: the space's own measure.")
@shared.space
@shared.answers
def thesaurus_command(store: Path, space: str, out: Destination, **options: Any) -> None:
    """List the neighbours of every item."""
    entries = firth.Corpus.open(store).space(space).thesaurus(**options)
    out.write(
        ["item", "rank", "neighbour", "similarity"], ((e.item, e.rank, e.neighbour, e.similarity) for e in entries)
    )
