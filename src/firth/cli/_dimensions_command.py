"""The command that shows what each dimension or topic is about."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import click

import firth
from firth._base._formats import Rows
from firth.cli import _options as shared
from firth.cli._draw import drawn, records
from firth.cli._render import Destination


@click.command("dimensions")
@shared.store
@shared.limit(10, "items and contexts for each dimension")
@shared.space
@shared.answers
def dimensions_command(store: Path, k: int, space: str, out: Destination) -> None:
    """List the top items and contexts of each dimension or topic."""
    out.show(firth.Corpus.open(store).space(space).top_items(k), _drawn_as_lists)


def _drawn_as_lists(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw a line of items for each dimension, and under it a line of contexts."""
    lines = []
    for heading, loadings in groupby(records(columns, rows), itemgetter("dimension", "strength")):
        first_cells = heading
        for kind, loadings_of_kind in groupby(loadings, itemgetter("kind")):
            labels = [loading["label"] for loading in loadings_of_kind]
            lines.append([*first_cells, f"{kind}s", labels])
            first_cells = (None, None)
    return drawn(["dimension", "strength", "kind", "top"], lines)
