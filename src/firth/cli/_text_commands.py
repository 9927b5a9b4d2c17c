"""Commands that answer from the index."""

from typing import Annotated

from typer import Argument, Option

import firth
from firth._report import note
from firth.cli import _options as shared
from firth.cli._draw import drawn_concordance
from firth.cli._render import Destination

TermsOf = Annotated[str | None, Option("--space", metavar="NAME", help="Read words as this space does.")]


def frequency(
    store: shared.Store,
    words: Annotated[list[str], Argument(metavar="WORD...", help="Words, or phrases in quotes.")],
    where: shared.Where = None,
    space: TermsOf = None,
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Count words, and say why any has no vector."""
    Destination(format, output).show(firth.Corpus.open(store).frequency(words, where=where or (), space=space))


def concordance(
    store: shared.Store,
    query: Annotated[
        list[str],
        Argument(metavar="QUERY", help="A word or phrase; viol*, wom?n, {lemma} and word/TAG work too."),
    ],
    k: Annotated[
        int | None, Option("-k", min=1, metavar="N", help="The most lines. Default: 20 in a table, else all.")
    ] = None,
    width: Annotated[int, Option(min=0, metavar="N", help="Characters on each side.")] = 50,
    where: shared.Where = None,
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """Show a word or phrase in its lines of text."""
    destination = Destination(format, output)
    is_preview = k is None and destination.format == shared.Format.TABLE and not output
    text = " ".join(query)
    lines = firth.Corpus.open(store).concordance(text, 21 if is_preview else k, width=width, where=where or ())
    has_more = is_preview and len(lines) > 20
    if has_more:
        lines.pop()
    destination.show(lines, drawn_concordance)
    if has_more:
        note("These are the first 20 lines. Use -k for more, or -o FILE for all.")


def collocations(
    store: shared.Store,
    word: Annotated[str, Argument(metavar="WORD", help="A word, or a phrase in quotes.")],
    k: shared.Limit = 20,
    window: Annotated[int, Option(min=1, metavar="N", help="Words on each side, within the sentence.")] = 5,
    where: shared.Where = None,
    space: TermsOf = None,
    format: shared.OutputFormat = None,
    output: shared.Output = None,
) -> None:
    """List the words that occur with a word, by logDice."""
    destination = Destination(format, output)
    destination.show(firth.Corpus.open(store).collocations(word, k, window=window, where=where or (), space=space))
