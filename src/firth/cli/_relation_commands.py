"""Commands about the relations between words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder, WithMethods
from firth.cli._draw import drawn, drawn_explanation
from firth.cli._file_options import reading, sheet_file
from firth.cli._recipe_options import word_list
from firth.cli._render import Destination
from firth.cli._terminal import say
from firth.read._pair_sheets import (
    compared_pairs,
    compared_patterns,
    labelled_pairs,
    pair_questions,
    read_pair_sheet,
    row_pairs,
    whole_pairs,
)
from firth.read._sheet import with_answers

_method = click.option("--method", default="joined", metavar="SPEC", help="joined, lra or offset. Default: joined.")
_paths = click.option("--paths", is_flag=True, help="Use dependency paths, in a store with parses.")
_pairs = click.option("--pairs", type=shared.PATH, metavar="FILE", help="A table of pairs.")
_usual = shared.together(shared.space, shared.threads, shared.answers)


@click.group("relations", cls=InOrder)
def relations_command() -> None:
    """Analogies, paraphrases, relations and taxonomies.

    A pair is written mason:stone. A pattern is written "X works with Y".
    """


def _opened(store: Path, space: str = "words") -> tuple["firth.Corpus", "firth.relations.Relations"]:
    corpus = firth.Corpus.open(store)
    return corpus, firth.relations.Relations(corpus, space=space)


def _one_source(is_typed: bool, file: Path | None, what: str, option: str = "--pairs") -> None:
    if is_typed == bool(file):
        raise click.UsageError(f"Give either {what}, or a file with {option}.")


@relations_command.command("patterns")
@shared.store
@click.argument("pair")
@shared.limit(20)
@click.option("--wildcards", is_flag=True, help="Count each phrase with some of its words as * too.")
@_paths
@shared.answers
def patterns_command(store: Path, pair: str, k: int, out: Destination, **options: Any) -> None:
    """List the phrases that join a pair, each with a line."""
    out.show(_opened(store)[1].patterns(pair, k, **options))


@relations_command.command("similarity", cls=WithMethods)
@shared.store
@click.argument("typed", nargs=-1, metavar="[A:B C:D]")
@_pairs
@reading
@_method
@_usual
def similarity_command(
    store: Path, typed: tuple[str, ...], pairs: Path | None, method: str, space: str, out: Destination, **how: Any
) -> None:
    """Say how alike two pairs' relations are.

    Triples (mason:stone:masonry) are compared through their pairs. A file has two columns of pairs, or four of words.
    """
    if len(typed) != (0 if pairs else 2):
        raise click.UsageError("Give either two pairs, as in mason:stone potter:clay, or a file with --pairs.")
    corpus, relations = _opened(store, space)
    if not pairs:
        return out.show(relations.compare([(typed[0], typed[1])], method=method))
    sheet = read_pair_sheet(sheet_file(pairs, corpus, **how))
    asked = compared_pairs(sheet)
    return out.write_sheet(with_answers(sheet, asked, lambda given: relations.compare(given, method=method), echoed=2))


@relations_command.command("explain", cls=WithMethods)
@shared.store
@click.argument("a", metavar="A:B")
@click.argument("b", metavar="C:D")
@shared.limit(10, "patterns")
@_method
@_usual
def explain_command(store: Path, a: str, b: str, k: int, method: str, space: str, out: Destination) -> None:
    """Split a similarity into shares, with the text behind them."""
    out.show(_opened(store, space)[1].explain(a, b, k, method=method), drawn_explanation)


@relations_command.command("choose", cls=WithMethods)
@shared.store
@click.argument("typed", nargs=-1, metavar="[STEM CHOICE...]")
@click.option("--questions", type=shared.PATH, metavar="FILE", help="A table of stems, each with its choices.")
@reading
@_method
@_usual
def choose_command(
    store: Path, typed: tuple[str, ...], questions: Path | None, method: str, space: str, out: Destination, **how: Any
) -> None:
    """Answer multiple-choice analogies.

    In a file, the first column of pairs is the stem, and the others are choices. If a column named answer holds the
    right pair, or its letter or number, the accuracy is given too.
    """
    _one_source(len(typed) > 1, questions, "a stem and its choices", "--questions")
    corpus, relations = _opened(store, space)
    if not questions:
        table = relations.compare([(typed[0], choice) for choice in typed[1:]], method=method)
        table.sort(key=lambda row: 2 if row.similarity is None else -row.similarity)
        return out.show(table)
    sheet = read_pair_sheet(sheet_file(questions, corpus, **how))
    asked, keys = pair_questions(sheet)
    with_choices = with_answers(sheet, asked, lambda given: relations.choose(given, method=method), echoed=1)
    out.write_sheet(with_choices)
    rows = with_choices.rows
    marks = [(q, key, row[len(sheet.columns)]) for q, key, row in zip(asked, keys, rows, strict=True) if q and key]
    if marks:
        right = sum(choice == key if choice else 1 / len(question.choices) for question, key, choice in marks)
        answered = sum(bool(choice) for _, _, choice in marks)
        say(f"Accuracy {right / len(marks):.3f}: {answered:,} of {len(marks):,} answered, and the rest at chance.")
    return None


@relations_command.command("cluster")
@shared.store
@_pairs
@click.option("--patterns", metavar="FILE|auto", help="Cluster these patterns, or the commonest, in place of pairs.")
@click.option("--mine", type=shared.COUNT, metavar="N", help="With no file, take N from the corpus. Default: 300.")
@click.option("--clusters", "count", type=shared.COUNT, metavar="N", help="Default: the square root of half the items.")
@_paths
@reading
@_usual
def cluster_command(
    store: Path,
    pairs: Path | None,
    patterns: str | None,
    mine: int | None,
    count: int | None,
    out: Destination,
    **how: Any,
) -> None:
    """Group pairs and name the groups by their patterns, or group patterns."""
    (corpus, relations), paths = _opened(store, how.pop("space")), how.pop("paths")
    if (pairs and (patterns or mine)) or (paths and not patterns):
        raise click.UsageError("--pairs goes with neither --patterns nor --mine, and --paths needs --patterns.")
    if not patterns:
        listed_pairs = whole_pairs(read_pair_sheet(sheet_file(pairs, corpus, **how))) if pairs else None
        return out.show(relations.cluster(listed_pairs or mine or 300, count))
    listed = None if patterns == "auto" else word_list(Path(patterns), corpus.store.index().language, how["encoding"])
    if listed and listed[0].lower() in ("pattern", "patterns"):
        del listed[0]
    return out.show(relations.cluster_patterns(listed or mine or 300, count, paths=paths))


@relations_command.command("questions")
@shared.store
@_pairs
@shared.limit(20, "questions")
@click.option(
    "--clusters", type=shared.COUNT, metavar="N", help="How many relations there are. Default: a tenth of the pairs."
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Another gives other questions.")
@reading
@_usual
def questions_command(
    store: Path, pairs: Path | None, k: int, seed: int, clusters: int | None, space: str, out: Destination, **how: Any
) -> None:
    """Make multiple-choice analogies from clusters of pairs."""
    corpus, relations = _opened(store, space)
    listed_pairs = whole_pairs(read_pair_sheet(sheet_file(pairs, corpus, **how))) if pairs else None
    out.show(relations.questions(listed_pairs or 1000, k, clusters=clusters, seed=seed))


@relations_command.command("paraphrases")
@shared.store
@click.argument("typed", nargs=-1, metavar="[PATTERN [OTHER]]")
@shared.limit(10)
@click.option("--pairs", type=shared.PATH, metavar="FILE", help="Compare the patterns in its first two columns.")
@_paths
@reading
@shared.threads
@shared.answers
def paraphrases_command(
    store: Path, typed: tuple[str, ...], k: int, pairs: Path | None, paths: bool, out: Destination, **how: Any
) -> None:
    """Find patterns like "X solves Y", or compare two."""
    if len(typed) not in ((0,) if pairs else (1, 2)):
        raise click.UsageError('Give one or two patterns in quotes, as in "X solves Y", or a file with --pairs.')
    corpus, relations = _opened(store)
    if len(typed) == 1:
        return out.show(relations.paraphrases(typed[0], k, paths=paths))
    if not pairs:
        return out.show(relations.compare_patterns([(typed[0], typed[1])], paths=paths))
    sheet = read_pair_sheet(sheet_file(pairs, corpus, **how))
    asked = compared_patterns(sheet)
    return out.write_sheet(
        with_answers(sheet, asked, lambda given: relations.compare_patterns(given, paths=paths), echoed=2)
    )


@relations_command.command("train")
@shared.store
@click.argument("name")
@click.argument("file", type=shared.PATH)
@click.option(
    "--label-column", metavar="COLUMN", help="Default: label, relation or class, or else the one after the pair."
)
@reading
@shared.space
@shared.threads
def train_command(store: Path, name: str, file: Path, label_column: str | None, space: str, **how: Any) -> None:
    """Learn to name relations from labelled pairs, and save the model."""
    corpus, relations = _opened(store, space)
    examples = labelled_pairs(read_pair_sheet(sheet_file(file, corpus, **how)), label_column)
    relations.train(name, examples)
    labels = {label for _, label in examples}
    say(f"Saved the model {name}: {plural(len(labels), 'label')}, from a file of {plural(len(examples), 'example')}.")


@relations_command.command("classify")
@shared.store
@click.argument("name")
@click.argument("typed", nargs=-1, metavar="[A:B]...")
@_pairs
@reading
@shared.threads
@shared.answers
def classify_command(
    store: Path, name: str, typed: tuple[str, ...], pairs: Path | None, out: Destination, **how: Any
) -> None:
    """Name pairs' relations with a saved model."""
    _one_source(bool(typed), pairs, "some pairs")
    corpus, relations = _opened(store)
    if not pairs:
        return out.show(relations.classify(name, typed))
    sheet = read_pair_sheet(sheet_file(pairs, corpus, **how))
    asked = row_pairs(sheet)
    return out.write_sheet(with_answers(sheet, asked, lambda given: relations.classify(name, given), echoed=1))


@relations_command.command("search")
@shared.store
@click.argument("words", nargs=-1, metavar="[QUERY]")
@shared.limit(10)
@click.option("--like", multiple=True, metavar="A:B", help="An example of the relation. May be repeated.")
@click.option("--paraphrases", type=click.IntRange(0), default=0, metavar="N", help="Search N paraphrases too.")
@click.option("--keep", nargs=2, metavar="MODEL LABEL", help="Keep the pairs that a saved model gives this label.")
@_paths
@_usual
def search_command(store: Path, words: tuple[str, ...], k: int, space: str, out: Destination, **options: Any) -> None:
    """Find what fills "X causes cancer", or pairs like some examples.

    With --like, a QUERY such as X:japan fixes one member.
    """
    out.show(_opened(store, space)[1].search(" ".join(words), k, **options))


@relations_command.command("taxonomy")
@shared.store
@click.argument("relation", default="kinds", type=click.Choice(["kinds", "parts", "causes"]))
@click.option("--under", metavar="TERM", help="Only this term's descendants.")
@click.option(
    "--min-frequency", type=shared.COUNT, metavar="N", help="How often a link must be stated. Default: 1 or 2."
)
@click.option("--pattern", "patterns", multiple=True, metavar="PATTERN", help='Your own, as in "Y such as X".')
@click.option("-k", type=shared.COUNT, metavar="N", help="The most links. Default: 30 on the screen, else all.")
@click.option("--base", default="urn:firth:term:", metavar="IRI", help="What the concepts' IRIs start with, in SKOS.")
@shared.answers_or("skos", "ttl")
def taxonomy_command(store: Path, k: int | None, base: str, out: Destination, **options: Any) -> None:
    """Gather the kinds, parts or causes that the text states."""
    if (is_skos := out.format in ("skos", "ttl")) and not out.path:
        raise click.UsageError("SKOS must go to a file: add -o FILE.ttl")
    taxonomy = _opened(store)[1].taxonomy(**options)
    total, most = len(taxonomy), k or (30 if out.format == "table" and not out.path else None)
    del taxonomy[most or total :]
    if is_skos and out.path:
        taxonomy.export(out.path, base)
    else:
        out.show(taxonomy, _without_patterns)
    if len(taxonomy) < total:
        say(f"That is {len(taxonomy):,} of {total:,} links. For more, give -k or -o FILE.")


def _without_patterns(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    kept = [at for at, name in enumerate(columns) if name != "patterns"]
    return drawn([columns[at] for at in kept], ([row[at] for at in kept] for row in rows))


@relations_command.command("map", cls=WithMethods)
@shared.store
@click.argument("source")
@click.argument("target")
@_method
@_usual
def map_command(store: Path, source: str, target: str, method: str, space: str, out: Destination) -> None:
    """Match two lists of terms by their relations.

    Each list has commas between its terms: "sun, planet, gravity" "electron, nucleus, electromagnetism".
    """
    lists = ([term for term in re.split("[,，、]", terms) if term.strip()] for terms in (source, target))
    out.show(_opened(store, space)[1].map(*lists, method=method))
