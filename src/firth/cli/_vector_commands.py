"""Commands that compare vectors."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import firth
from firth.cli import _options as shared
from firth.cli._draw import drawn_explanation
from firth.cli._recipe_options import word_list
from firth.cli._render import Destination

A = Annotated[str, Argument(metavar="A")]
B = Annotated[str, Argument(metavar="B")]


def similar(
    store: shared.Store,
    query: Annotated[
        list[str],
        Argument(metavar="ITEM...", help="One word or several; also suit NOT lawsuit, violin OR piano."),
    ],
    k: shared.Limit = 10,
    among: Annotated[Path | None, Option(metavar="FILE", help="Only the words that this file lists.")] = None,
    min_frequency: Annotated[int, Option(min=0, metavar="N", help="Only words at least this frequent.")] = 0,
    max_frequency: Annotated[int | None, Option(min=0, metavar="N", help="Only words at most this frequent.")] = None,
    encoding: shared.Encoding = None,
    space: shared.SpaceName = "words",
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """List the nearest words."""
    destination, vectors = Destination(format, output), firth.Corpus.open(store).space(space)
    listed = word_list(among, vectors._source.language, encoding) if among else None
    destination.show(vectors.similar(query, k, among=listed, min_frequency=min_frequency, max_frequency=max_frequency))


def similarity(
    store: shared.Store,
    words: Annotated[list[str] | None, Argument(metavar="[A B]", help="The two words.")] = None,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="A table whose first two columns are to be compared.")
    ] = None,
    no_header: Annotated[bool, Option("--no-header", help="The table's first row is a pair too.")] = False,
    sheet: shared.Sheet = None,
    encoding: shared.Encoding = None,
    space: shared.SpaceName = "words",
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Give the cosine of two words, or of each pair in a file."""
    from firth.cli._pairs import read_pairs, scored

    destination, corpus = Destination(format, output), firth.Corpus.open(store)
    if len(words or ()) != (0 if pairs else 2):
        raise firth.InputError("Give two words, or --pairs FILE.")
    if pairs:
        columns, rows = read_pairs(pairs, not no_header, corpus._index().language, encoding, sheet)
    else:
        corpus.space(space).similarity(*words or ())  # An unknown word is an error here, with close spellings.
        columns, rows = ["a", "b"], [list(words or ())]
    destination.write(*scored(corpus, space, columns, rows))


def analogy(
    store: shared.Store,
    a: A,
    b: B,
    c: Annotated[str, Argument(metavar="C")],
    k: shared.Limit = 10,
    space: shared.SpaceName = "words",
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """A is to B as C is to what?"""
    Destination(format, output).show(firth.Corpus.open(store).space(space).analogy(a, b, c, k))


def explain(
    store: shared.Store,
    a: A,
    b: B,
    k: Annotated[int, Option("-k", min=1, metavar="N", help="How many contexts to list.")] = 10,
    space: shared.SpaceName = "words",
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Split a similarity into shares by context, with the text behind each."""
    Destination(format, output).show(firth.Corpus.open(store).space(space).explain(a, b, k), drawn_explanation)
