"""Commands that trade vectors with other tools."""

from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._terminal import say


@click.command("export")
@shared.store
@click.option("-o", "--output", "path", type=shared.PATH, required=True, metavar="FILE", help="The file to write.")
@click.option("--to", type=click.Choice(["word2vec"]), default="word2vec", help="The format.")
@shared.space
def export_command(store: Path, space: str, **options: Any) -> None:
    """Write a space's vectors for other tools."""
    firth.Corpus.open(store).space(space).export(**options)
    say(f"Wrote {options['path']}.")
