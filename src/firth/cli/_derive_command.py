"""The command that draws pregroup derivations."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import firth
from firth._base._formats import harmless
from firth.cli import _options as shared
from firth.cli._render import Destination
from firth.cli._terminal import say

if TYPE_CHECKING:
    from firth.phrases._deriving import DerivationAttempt

parser_option = click.option("--parser", metavar="MODEL", help="Parse phrases with this spaCy model.")
lexicon_option = click.option("--lexicon", type=shared.PATH, metavar="FILE", help="Words with their pregroup types.")

_OTHER_IMAGE_SUFFIXES = (".png", ".pdf", ".jpg", ".jpeg", ".eps")


@click.command("derive")
@click.argument("typed", nargs=-1, metavar="[STORE] PHRASE")
@lexicon_option
@parser_option
@click.option("--parses", type=shared.PATH, metavar="FILE", help="Derive every sentence of this CoNLL-U file.")
@click.option("--result", metavar="TYPE", help="With a lexicon, reduce to this. Default: s, or else any basic type.")
@shared.limit(10, "reductions by a lexicon")
@shared.encoding
@shared.answers_or("svg")
def derive_command(
    typed: tuple[str, ...],
    lexicon: Path | None,
    parser: str | None,
    parses: Path | None,
    result: str | None,
    k: int,
    encoding: str | None,
    out: Destination,
) -> None:
    """Draw how a phrase's pregroup types reduce.

    The types come from a lexicon or a parse. Failing those, they are guessed from the store's English text.
    """
    from firth.phrases._deriving import derivations_in, derive_phrase, derive_treebank
    from firth.phrases._reader import PhraseReader

    if sum(map(bool, (lexicon, parser, parses))) > 1:
        raise click.UsageError("Give only one of --lexicon, --parser and --parses.")
    # Before any phrase there may be a store, and there must be if nothing else gives the types.
    store_count = len(typed) if parses else len(typed) - 1
    allowed_store_counts = (0, 1) if lexicon or parser or parses else (1,)
    if store_count not in allowed_store_counts or (parses and result):
        raise click.UsageError("Give a store and a phrase in quotes; a phrase with --lexicon or --parser; or --parses.")
    if out.path and out.path.suffix.lower() in _OTHER_IMAGE_SUFFIXES:
        raise click.UsageError("A drawing is written as SVG: give -o FILE.svg")
    indexes = (firth.Corpus.open(typed[0]).store.index(),) if store_count else ()

    if parses:
        attempts = list(derive_treebank(parses, encoding))
    else:
        word_types = firth.phrases.Lexicon.read(lexicon, encoding=encoding) if lexicon else None
        attempts = derive_phrase(typed[-1], PhraseReader(indexes, parser, word_types), k, result)
    _write(attempts, out)

    derivations = derivations_in(attempts)
    if parses:
        sentences = sum(derivation.result == "s" for derivation in derivations)
        say(f"Derived {len(derivations):,} of {len(attempts):,}: {sentences:,} as sentences, and the rest as phrases.")
    elif derivations[0].source == "guessed":
        say("These types were guessed. For a parser's, give --parser en_core_web_sm.")


def _write(attempts: list["DerivationAttempt"], out: Destination) -> None:
    from firth.phrases._deriving import attempts_table, derivations_in
    from firth.phrases.grammar._drawing import as_svg

    if out.format == "svg":
        out.write_lines([as_svg([derivation.diagram for derivation in derivations_in(attempts)])])
    elif out.format == "table":
        out.write_lines(_drawn_attempts(attempts), for_machine=False)
    else:
        out.show(attempts_table(attempts))


def _drawn_attempts(attempts: list["DerivationAttempt"]) -> Iterator[str]:
    """Draw each derivation, or the phrase and why it has none, with empty lines between them."""
    for position, (phrase, outcome) in enumerate(attempts):
        if position:
            yield "\n"
        drawing = f"{phrase}\n{outcome}" if isinstance(outcome, str) else str(outcome)
        yield harmless(drawing) + "\n"
