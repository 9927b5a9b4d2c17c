"""Commands that serve a store, and keep a copy of it."""

import os
from pathlib import Path

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli._terminal import say


@click.command("serve")
@shared.store
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000. 0 is any free one."
)
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Any but loopback needs a token in FIRTH_TOKEN.")
@shared.threads
def serve_command(store: Path, host: str, port: int) -> None:
    """Explore a store in the browser, or ask it for JSON."""

    def announce(url: str) -> None:
        say(f"Serving {store} at {url} until you press Ctrl-C.")

    firth.web.serve(firth.Corpus.open(store), host=host, port=port, token=_token(), on_ready=announce)


@click.command("replicate")
@click.argument("source")
@shared.store
def replicate_command(source: str, store: Path) -> None:
    """Make or update a copy of a store.

    SOURCE is a store, or the URL of firth serve. Only new files are fetched, and the copy changes all at once.
    """
    old_names = {path.name for path in store.expanduser().glob("*.pack")}
    copy = firth.Corpus.replicate(source, store, token=_token())
    new_packs = [path for path in copy.store.folder.glob("*.pack") if path.name not in old_names]
    megabytes = sum(path.stat().st_size for path in new_packs) / 1e6
    say(f"{store} is up to date: fetched {plural(len(new_packs), 'file')}, {megabytes:,.1f} MB.")


def _token() -> str | None:
    """Return the token in the environment. It is not an option, which other users of the machine could read."""
    return os.environ.get("FIRTH_TOKEN", "").strip() or None
