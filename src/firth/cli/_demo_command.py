"""The command that gives a first look at firth, to someone who has no texts at hand."""

import os
import shlex
import tempfile
from pathlib import Path

import click

import firth
from firth.cli._demo_texts import PACKAGE_COLUMN, docstring_documents
from firth.cli._draw import drawn_concordance, drawn_explanation
from firth.cli._options import PATH
from firth.cli._render import Destination


@click.command("demo")
@click.argument("store", type=PATH, required=False)
def demo_command(store: Path | None) -> None:
    """Build a store from Python's docstrings, and show what it can do.

    The store is demo.firth unless you name another.
    """
    from firth.store._snapshot import MANIFEST

    store = store or _default_store()
    if (store / MANIFEST).exists():
        corpus = firth.Corpus.open(store)
        if PACKAGE_COLUMN not in corpus.info().metadata:
            raise firth.InputError(f"{store} is one of your own stores. Name another: firth demo STORE")
    else:
        corpus = firth.Corpus.build(store, docstring_documents())
    _show_tour(corpus, shlex.quote(str(store)))


def _show_tour(corpus: "firth.Corpus", name: str) -> None:
    """Print a few commands with their answers, and some more to try. `name` is the store's, quoted for a shell."""
    info = corpus.info()
    space = corpus.space()
    out = Destination()
    print(f"{name} holds the docstrings of {info.documents:,} Python modules: {info.tokens:,} words.")
    for word in ("error", "directory"):
        print(f"\n$ firth similar {name} {word} -k 6")
        out.show(space.similar(word, 6))
    print(f"\n$ firth explain {name} directory file -k 3")
    out.show(space.explain("directory", "file", 3), drawn_explanation)
    print(f"\n$ firth concordance {name} 'random number*' -k 3 --width 30")
    out.show(corpus.concordance("random number*", 3, width=30), drawn_concordance)
    print(
        f"\nNext, try:\n  firth analogy {name} minimum maximum lower\n  firth collocations {name} matrix\n"
        f"  firth similar {name} thread NOT process\n  firth build mine.firth FOLDER-OF-TEXTS"
    )


def _default_store() -> Path:
    folder = "." if os.access(".", os.W_OK) else tempfile.mkdtemp()
    return Path(folder) / "demo.firth"
