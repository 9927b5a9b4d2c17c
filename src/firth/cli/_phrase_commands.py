"""Commands about phrases and sentences."""

from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder, WithCompositions
from firth.cli._derive_command import derive_command, lexicon_option, parser_option
from firth.cli._draw import drawn_explanation
from firth.cli._file_options import reading, sheet_file
from firth.cli._render import Destination
from firth.read._phrase_sheets import compared_phrases, read_phrase_sheet, read_phrase_table, row_phrases, row_triples
from firth.read._sheet import with_answers
from firth.read._word_lists import read_words

_VECTOR_DECIMALS = 7

_file_option = click.option(
    "--file", type=shared.PATH, metavar="FILE", help="A table, or a .txt file with one on each line."
)


def _check_phrase(phrase: str) -> None:
    """Raise InputError if the phrase cannot be used. The library is imported late, to keep it out of help."""
    from firth.phrases.syntax._tree import checked_phrase

    checked_phrase(phrase)


def _listed_phrases(path: Path, corpus: "firth.Corpus", encoding: str | None) -> list[str]:
    listed = read_words(path, encoding=encoding, language=corpus.store.index().language)
    if not listed:
        raise firth.InputError(f"{path} is empty.")
    return listed


def _method(default: str) -> shared.Decorator:
    return click.option("--method", default=default, metavar="SPEC", help=f"How to compose. Default: {default}.")


@click.group("phrases", cls=InOrder)
def phrases_command() -> None:
    """Compare phrases and sentences, and derive them.

    Put each phrase in quotes.
    """


def _with_phrases(function: shared.Function) -> shared.Function:
    """Add the options that say what to compose from, and pass the `Phrases` that they give in place of the store.

    This also adds --format and -o, as `out`.
    """

    @shared.space
    @click.option("--triples", type=shared.PATH, metavar="STORE", help="Take verbs' subjects and objects from here.")
    @parser_option
    @lexicon_option
    @shared.threads
    @shared.answers
    @wraps(function)
    def command(
        store: Path, space: str, triples: Path | None, parser: str | None, lexicon: Path | None, **options: Any
    ) -> None:
        phrases = firth.phrases.Phrases(
            firth.Corpus.open(store),
            space=space,
            triples=firth.Corpus.open(triples) if triples else None,
            parser=parser,
            lexicon=firth.phrases.Lexicon.read(lexicon) if lexicon else None,
        )
        function(phrases, **options)

    return command


@phrases_command.command("similarity", cls=WithCompositions)
@shared.store
@click.argument("typed", nargs=-1, metavar="[A B]")
@click.option("--pairs", type=shared.PATH, metavar="FILE", help="A table whose first two columns are compared.")
@click.option("--columns", metavar="A,B", help="Other columns to compare. Join a phrase's words with +: adj1+noun1.")
@reading
@_method("roles")
@_with_phrases
def similarity_command(
    phrases: "firth.phrases.Phrases",
    typed: tuple[str, ...],
    pairs: Path | None,
    columns: str | None,
    method: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Say how alike two phrases are."""
    if len(typed) != (0 if pairs else 2) or (columns and not pairs):
        raise click.UsageError(
            'Give either two phrases in quotes, as in "old dog" "young cat", or a file with --pairs.'
        )
    compare = partial(phrases.compare, method=method)
    if pairs:
        sheet = read_phrase_table(sheet_file(pairs, phrases.corpus, **file_options))
        comparisons = compared_phrases(sheet, columns, _check_phrase)
        out.write_sheet(with_answers(sheet, comparisons, compare, echoed_columns=2))
    else:
        table = compare([typed])
        if table[0].similarity is None:
            raise firth.UnknownItemError(f"There is no similarity. {table[0].status}.")
        out.show(table)


@phrases_command.command("explain", cls=WithCompositions)
@shared.store
@click.argument("a")
@click.argument("b")
@shared.limit(10, "pairs of parts")
@_method("roles")
@_with_phrases
def explain_command(phrases: "firth.phrases.Phrases", a: str, b: str, k: int, method: str, out: Destination) -> None:
    """Split a similarity among the pairs of words."""
    out.show(phrases.explain(a, b, k, method=method), drawn_explanation)


@phrases_command.command("similar", cls=WithCompositions)
@shared.store
@click.argument("phrase")
@shared.limit(10)
@click.option("--among", default="words", metavar="FILE|phrases", help="A list, or the corpus's common phrases.")
@shared.encoding
@_method("roles")
@_with_phrases
def similar_command(
    phrases: "firth.phrases.Phrases",
    phrase: str,
    among: str,
    encoding: str | None,
    out: Destination,
    **options: Any,
) -> None:
    """List the words, or the phrases, nearest to a phrase."""
    candidates = among if among in ("words", "phrases") else _listed_phrases(Path(among), phrases.corpus, encoding)
    out.show(phrases.similar(phrase, among=candidates, **options))


@phrases_command.command("vector", cls=WithCompositions)
@shared.store
@click.argument("typed", nargs=-1, required=True, metavar="PHRASE...")
@_method("roles")
@_with_phrases
def vector_command(phrases: "firth.phrases.Phrases", typed: tuple[str, ...], method: str, out: Destination) -> None:
    """Give each phrase's unit vector."""
    rows = []
    for phrase in typed:
        vector = phrases.vector(phrase, method=method).astype(float).round(_VECTOR_DECIMALS)
        rows.append([phrase, len(vector), vector.tolist()])
    out.write(["phrase", "dimensions", "vector"], rows)


phrases_command.add_command(derive_command)


@phrases_command.command("compositionality", cls=WithCompositions)
@shared.store
@click.argument("typed", nargs=-1, metavar="[PHRASE...]")
@_file_option
@click.option("--columns", metavar="A", help="The file's column of phrases, or of words: a+b. Default: the first.")
@reading
@shared.limit(200, "collocations to rank, if no phrases are given")
@_method("additive")
@_with_phrases
def compositionality_command(
    phrases: "firth.phrases.Phrases",
    typed: tuple[str, ...],
    file: Path | None,
    columns: str | None,
    k: int,
    method: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Compare a phrase's use with its words' meanings. An idiom scores low.

    With no phrases, rank the corpus's own collocations.
    """
    if typed and file:
        raise click.UsageError("Give either phrases, or a file with --file.")
    compositionality = partial(phrases.compositionality, method=method)
    if file:
        sheet = read_phrase_sheet(sheet_file(file, phrases.corpus, **file_options), columns)
        listed = row_phrases(sheet, columns, _check_phrase)
        out.write_sheet(with_answers(sheet, listed, compositionality, echoed_columns=1))
    else:
        out.show(compositionality(typed or k))


@phrases_command.command("plausibility")
@shared.store
@click.argument("typed", nargs=-1, metavar="[SENTENCE...]")
@_file_option
@click.option("--columns", metavar="A", help="The file's column of sentences. Default: the first.")
@reading
@_with_phrases
def plausibility_command(
    phrases: "firth.phrases.Phrases",
    typed: tuple[str, ...],
    file: Path | None,
    columns: str | None,
    out: Destination,
    **file_options: Any,
) -> None:
    """Say how far a sentence makes sense, from 0 to 1.

    A file may instead have a column named verb, with one named subject, one named object, or both.
    """
    if bool(typed) == bool(file):
        raise click.UsageError("Give either sentences in quotes, or a file with --file.")
    if file:
        sheet = read_phrase_sheet(sheet_file(file, phrases.corpus, **file_options), columns)
        triples = None if columns else row_triples(sheet)
        sentences = triples or row_phrases(sheet, columns, _check_phrase)
        out.write_sheet(with_answers(sheet, sentences, phrases.plausibility, echoed_columns=1))
    else:
        out.show(phrases.plausibility(typed))


@phrases_command.command("preferences")
@shared.store
@click.argument("verb")
@click.argument("role", metavar="subject|object")
@click.argument("fillers", nargs=-1, metavar="[NOUN...]")
@shared.limit(10, "nouns")
@_with_phrases
def preferences_command(
    phrases: "firth.phrases.Phrases", verb: str, role: str, fillers: tuple[str, ...], k: int, out: Destination
) -> None:
    """List the nouns that fit a verb best, or score some."""
    out.show(phrases.preferences(verb, role, k, fillers=fillers or None))
