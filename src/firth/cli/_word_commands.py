"""The group of `firth words` commands. Each parses, calls `firth.words` and shows the result.

Help lists them in the order in which they join the group. The longer ones have modules of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder
from firth.cli._draw import drawn
from firth.cli._file_options import (
    chosen_texts,
    chosen_words,
    label_option,
    reading,
    save_option,
    sheet_file,
    split_lists,
    texts_options,
    words_option,
)
from firth.cli._lexicon_commands import expand_command, roles_command
from firth.cli._render import Destination
from firth.cli._shift_command import shift_command
from firth.cli._synonyms_command import synonyms_command
from firth.cli._terminal import say
from firth.read._sheet import with_answers
from firth.read._text_sheets import read_one_text
from firth.read._word_sheets import labelled_words, read_log, with_labels


@click.group("words", cls=InOrder)
def words_command() -> None:
    """Find words' classes, senses, synonyms and changes of use."""


@words_command.command("cluster")
@shared.store
@click.argument("typed", nargs=-1, metavar="[WORD...]")
@words_option
@shared.limit(1000, "common words to cluster, if none are given")
@click.option("--clusters", type=shared.COUNT, metavar="N", help="Default: the root of the number of words.")
@click.option(
    "--method",
    type=click.Choice(["spectral", "soft", "committee", "single", "complete", "average"]),
    default="spectral",
    help="Default: spectral.",
)
@shared.space
@shared.encoding
@shared.answers
def cluster_command(
    store: Path,
    typed: tuple[str, ...],
    words_file: Path | None,
    k: int,
    clusters: int | None,
    encoding: str | None,
    out: Destination,
    **options: Any,
) -> None:
    """Group words."""
    corpus = firth.Corpus.open(store)
    words = chosen_words(corpus, typed, words_file, encoding)
    out.show(firth.words.cluster(corpus, words or k, clusters, **options), _drawn_clusters)


def _drawn_clusters(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Draw a line for each cluster, with its most central words first, and one for each reason for having none."""

    def heading(row: dict[str, Any]) -> tuple[int | None, str]:
        remark = row["path"] if row["cluster"] else row["status"]
        return row["cluster"], remark

    named_rows = (dict(zip(columns, row, strict=True)) for row in rows)
    lines = []
    for (number, remark), members in groupby(named_rows, heading):
        lines.append([number, remark, [member["word"] for member in members]])
    return drawn(["cluster", "", "words"], lines)


@words_command.command("classify")
@shared.store
@click.argument("typed", nargs=-1, metavar="[WORD...]")
@words_option
@click.option("--seeds", multiple=True, metavar="LABEL=A,B", help="A label and its seed words. Give two or more.")
@click.option("--examples", type=shared.PATH, metavar="FILE", help="A table of words, first, and their labels.")
@label_option
@click.option("--model", metavar="NAME", help="Use the examples that were saved under this name.")
@save_option
@shared.limit(20, "words for each label, if none are given")
@shared.space
@reading
@shared.answers
def classify_command(
    store: Path,
    typed: tuple[str, ...],
    words_file: Path | None,
    seeds: tuple[str, ...],
    examples: Path | None,
    label: str | None,
    model: str | None,
    save: str | None,
    k: int,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Label words from seeds or examples. With no words, list the surest of the 5,000 commonest."""
    sources = [source for source in (seeds, examples, model) if source]
    if len(sources) != 1 or (model and save) or not all("=" in option for option in seeds):
        raise click.UsageError("Give --seeds good=fine,nice --seeds bad=poor,nasty; or --examples; or a saved --model.")
    corpus = firth.Corpus.open(store)
    labelled = (
        labelled_words(sheet_file(examples, corpus, **file_options).read(), label) if examples else _parsed_seeds(seeds)
    )
    if save:
        firth.words.train(corpus, save, labelled, space=space)
    examples_or_name = save or model or labelled
    words = chosen_words(corpus, typed, words_file, file_options["encoding"])
    if words:
        out.show(firth.words.classify(corpus, examples_or_name, words, space=space))
    else:
        out.show(firth.words.classify(corpus, examples_or_name, k=k, space=space))


def _parsed_seeds(options: Sequence[str]) -> list[tuple[str, str]]:
    """Return each word with its label, from options such as `good=fine,nice`."""
    labelled = []
    for option in options:
        label, _, words = option.partition("=")
        labelled += [(word, label) for word in split_lists([words])]
    return labelled


@words_command.command("senses")
@shared.store
@click.argument("word")
@click.option("--senses", "count", type=click.IntRange(2), metavar="N", help="Default: from 2 to 6, as fits best.")
@shared.limit(3, "lines for each sense")
@save_option
@shared.space
@shared.answers
def senses_command(store: Path, word: str, out: Destination, **options: Any) -> None:
    """Find a word's senses, from the commonest down."""
    out.show(firth.words.senses(firth.Corpus.open(store), word, **options), _drawn_senses)


def _drawn_senses(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Draw the lines of each sense, with its number, share and words beside the first only."""
    lines = []
    previous_heading = None
    for row in rows:
        heading = row[:3]
        lines.append([None, None, None, *row[3:]] if heading == previous_heading else row)
        previous_heading = heading
    return drawn(columns, lines)


@words_command.command("disambiguate")
@shared.store
@click.argument("name")
@click.argument("typed", nargs=-1, metavar="[TEXT...]")
@texts_options
@click.option("--train", metavar="WORD", help="Learn this word's senses from the file, and save them as NAME.")
@click.option(
    "--label-column", "label", metavar="COLUMN", help="With --train, the senses. Default: sense, label or the like."
)
@shared.space
@shared.answers
def disambiguate_command(
    store: Path,
    name: str,
    typed: tuple[str, ...],
    file: Path | None,
    train: str | None,
    label: str | None,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Tag a word's uses with the senses saved as NAME. With no texts, tag those in the store."""
    if (typed and file) or (train and not file):
        raise click.UsageError("Give either texts, or a file with --file. --train needs a file.")
    corpus = firth.Corpus.open(store)
    if not file:
        out.show(firth.words.disambiguate(corpus, name, typed or None))
        return
    sheet, asked = chosen_texts(file, corpus, **file_options)
    if train:
        firth.words.train_senses(corpus, name, train, with_labels(sheet, asked, label), space=space)
        say(f"Saved {name}.")
    out.write_sheet(
        with_answers(sheet, asked, lambda texts: firth.words.disambiguate(corpus, name, texts), echoed_columns=2)
    )


@words_command.command("spell")
@shared.store
@click.argument("confused", metavar="WORD,WORD...")
@click.argument("typed", nargs=-1, metavar="[TEXT...]")
@click.option("--file", type=shared.PATH, metavar="FILE", help="A document to check.")
@shared.encoding
@shared.answers
def spell_command(
    store: Path, confused: str, typed: tuple[str, ...], file: Path | None, encoding: str | None, out: Destination
) -> None:
    """Pick among words that are confused, such as "their,there", by their context."""
    if bool(typed) == bool(file):
        raise click.UsageError("Give either texts in quotes, or a file with --file.")
    corpus = firth.Corpus.open(store)
    texts = read_one_text(file, corpus.store.index().language, encoding) if file else typed
    out.show(firth.words.spell(corpus, [confused], texts))


words_command.add_command(expand_command)
words_command.add_command(roles_command)
words_command.add_command(synonyms_command)
words_command.add_command(shift_command)


@words_command.command("suggest")
@click.argument("log", type=shared.PATH)
@click.argument("typed", nargs=-1, metavar="[ITEM...]")
@click.option(
    "--item-column", "item", metavar="COLUMN", help="Default: query, term, keyword or item; or else the first column."
)
@click.option(
    "--context-column", "context", metavar="COLUMN", help="Default: url, session or user; or else the first other."
)
@click.option(
    "--count-column", "count", metavar="COLUMN", help="How often each row occurred. Default: clicks or count, if any."
)
@shared.limit(10, "suggestions for each item")
@reading
@shared.answers
def suggest_command(
    log: Path,
    typed: tuple[str, ...],
    item: str | None,
    context: str | None,
    count: str | None,
    k: int,
    out: Destination,
    **file_options: Any,
) -> None:
    """Suggest related queries, from a table of queries with their sessions, clicks or advertisers. Needs no store."""
    entries = read_log(sheet_file(log, None, **file_options), item_name=item, context_name=context, count_name=count)
    out.show(firth.words.suggest(entries, typed or None, k))
