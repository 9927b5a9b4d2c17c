"""Commands that trade vectors with other tools."""

from pathlib import Path
from typing import Any

import click

import firth
from firth._base._exchange import FORMATS, format_by_name
from firth.cli import _options as shared
from firth.cli._summaries import report_space
from firth.cli._terminal import say

_FORMATS = click.Choice(FORMATS)


@click.command("export")
@shared.store
@click.option("-o", "--output", "path", type=shared.PATH, required=True, metavar="FILE", help="The file to write.")
@click.option("--to", type=_FORMATS, help="The format. Default: by the suffix .bin, .mtx or .tsv, or else word2vec.")
@shared.space
def export_command(store: Path, path: Path, to: str | None, space: str) -> None:
    """Write a space's vectors for other tools."""
    firth.Corpus.open(store).space(space).export(path, to)
    say(f"Wrote {path} in the {to or format_by_name(path)} format.")


@click.command("import")
@shared.store
@click.argument("name")
@click.argument("file", type=click.Path(readable=False, allow_dash=True))
@click.option("--from", "format", type=_FORMATS, help="The format. Default: what the file's content shows.")
@click.option("--labels", type=shared.PATH, metavar="FILE", help="The rows' labels, for a file of numbers alone.")
@click.option("--limit", type=shared.COUNT, metavar="N", help="Read only the first N vectors.")
@shared.encoding
def import_command(store: Path, name: str, file: str, **options: Any) -> None:
    """Bring in another tool's vectors as a named space, replacing any of that name."""
    from firth._api._commit import check_name

    corpus = firth.Corpus.open(store)
    check_name(name)  # Before the file is read, which may take long.
    space = firth.read_vectors(file, **options)
    corpus.save_space(name, space)
    report_space(name, space)
