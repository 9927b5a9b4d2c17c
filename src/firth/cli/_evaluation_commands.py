"""Commands that score spaces."""

from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._render import Destination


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
