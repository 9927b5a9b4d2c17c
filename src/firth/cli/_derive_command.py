"""The command that draws pregroup derivations."""

from collections.abc import Iterator
from pathlib import Path

import click

import firth
from firth._base._formats import harmless
from firth._base._table import Table
from firth.cli import _options as shared
from firth.cli._render import Destination
from firth.cli._terminal import say

parser_option = click.option("--parser", metavar="MODEL", help="Parse phrases with this spaCy model.")
lexicon_option = click.option("--lexicon", type=shared.PATH, metavar="FILE", help="Words with their pregroup types.")

# A phrase, with a derivation or the reason why it has none.
Derived = tuple[str, "firth.phrases.Derivation | str"]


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
    from firth.phrases._reader import Phrase, PhraseReader

    if sum(map(bool, (lexicon, parser, parses))) > 1:
        raise click.UsageError("Give only one of --lexicon, --parser and --parses.")
    if len(typed) not in ((0, 1) if parses else (1, 2) if lexicon or parser else (2,)) or (parses and result):
        raise click.UsageError("Give a store and a phrase in quotes; a phrase with --lexicon or --parser; or --parses.")
    if out.path and out.path.suffix.lower() in (".png", ".pdf", ".jpg", ".jpeg", ".eps"):
        raise click.UsageError("A drawing is written as SVG: give -o FILE.svg")
    indexes = (firth.Corpus.open(typed[0]).store.index(),) if len(typed) == 2 - bool(parses) else ()
    if parses:
        derived = list(_of_treebank(parses, encoding))
    else:
        reader = PhraseReader(
            indexes, parser, firth.phrases.Lexicon.read(lexicon, encoding=encoding) if lexicon else None
        )
        derived = [(typed[-1], derivation) for derivation in Phrase(typed[-1], reader).derivations(k, result)]
    _write(derived, out)
    found = [own for _, own in derived if not isinstance(own, str)]
    if parses:
        sentences = sum(own.result == "s" for own in found)
        say(f"Derived {len(found):,} of {len(derived):,}: {sentences:,} as sentences, and the rest as phrases.")
    elif found[0].source == "guessed":
        say("These types were guessed. For a parser's, give --parser en_core_web_sm.")


def _of_treebank(path: Path, encoding: str | None) -> Iterator[Derived]:
    from firth.phrases.grammar._typing import derivation_of
    from firth.phrases.syntax._annotations import treebank

    for text, tree in treebank(path, encoding):
        try:
            yield text, derivation_of(tree) if tree else "The sentence is too long."
        except firth.phrases.NoDerivationError as error:
            yield text, str(error)


def _write(derived: list[Derived], out: Destination) -> None:
    from firth.phrases._rows import DerivedRow
    from firth.phrases.grammar._drawing import as_svg

    if out.format == "svg":
        out.write_lines([as_svg([own.diagram for _, own in derived if not isinstance(own, str)])])
    elif out.format == "table":
        drawings = (f"{text}\n{own}" if isinstance(own, str) else str(own) for text, own in derived)
        out.write_lines(("\n" * bool(at) + harmless(own) + "\n" for at, own in enumerate(drawings)), for_machine=False)
    else:
        out.show(Table(DerivedRow, (DerivedRow.of(text, own) for text, own in derived)))
