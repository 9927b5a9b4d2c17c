"""Commands about the relations between words."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._report import plural
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder, WithRelationMethods
from firth.cli._draw import drawn_explanation
from firth.cli._file_options import reading, sheet_file
from firth.cli._render import Destination
from firth.cli._taxonomy_command import taxonomy_command
from firth.cli._terminal import say
from firth.read._pair_sheets import (
    compared_pairs,
    compared_patterns,
    labelled_pairs,
    read_pair_sheet,
    row_pairs,
    whole_pairs,
)
from firth.read._pattern_lists import read_patterns
from firth.read._sheet import with_answers
from firth.text._typed_lists import split_list

# With no file, so many pairs or patterns are taken from the corpus.
_MINED_FOR_CLUSTERS = 300
_MINED_FOR_QUESTIONS = 1000

_method = click.option("--method", default="joined", metavar="SPEC", help="joined, lra or offset. Default: joined.")
_paths = click.option("--paths", is_flag=True, help="Use dependency paths, in a store with parses.")
_pairs = click.option("--pairs", type=shared.PATH, metavar="FILE", help="A table of pairs.")
_space_and_output = shared.together(shared.space, shared.threads, shared.answers)


@click.group("relations", cls=InOrder)
def relations_command() -> None:
    """Analogies, paraphrases, relations and taxonomies.

    A pair is written mason:stone. A pattern is written "X works with Y".
    """


def _open(store: Path, space: str = "words") -> tuple["firth.Corpus", "firth.relations.Relations"]:
    corpus = firth.Corpus.open(store)
    return corpus, firth.relations.Relations(corpus, space=space)


@relations_command.command("patterns")
@shared.store
@click.argument("pair")
@shared.limit(20)
@click.option("--wildcards", is_flag=True, help="Count each phrase with some of its words as * too.")
@_paths
@shared.answers
def patterns_command(store: Path, pair: str, k: int, out: Destination, **options: Any) -> None:
    """List the phrases that join a pair, each with a line."""
    _, relations = _open(store)
    out.show(relations.patterns(pair, k, **options))


@relations_command.command("similarity", cls=WithRelationMethods)
@shared.store
@click.argument("typed", nargs=-1, metavar="[A:B C:D]")
@_pairs
@reading
@_method
@_space_and_output
def similarity_command(
    store: Path,
    typed: tuple[str, ...],
    pairs: Path | None,
    method: str,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Say how alike two pairs' relations are.

    Triples (mason:stone:masonry) are compared through their pairs. A file has two columns of pairs, or four of words.
    """
    if len(typed) != (0 if pairs else 2):
        raise click.UsageError("Give either two pairs, as in mason:stone potter:clay, or a file with --pairs.")
    corpus, relations = _open(store, space)
    compare = partial(relations.compare, method=method)
    if pairs:
        sheet = read_pair_sheet(sheet_file(pairs, corpus, **file_options))
        out.write_sheet(with_answers(sheet, compared_pairs(sheet), compare, echoed_columns=2))
    else:
        out.show(compare([(typed[0], typed[1])]))


@relations_command.command("explain", cls=WithRelationMethods)
@shared.store
@click.argument("a", metavar="A:B")
@click.argument("b", metavar="C:D")
@shared.limit(10, "patterns")
@_method
@_space_and_output
def explain_command(store: Path, a: str, b: str, k: int, method: str, space: str, out: Destination) -> None:
    """Split a similarity into shares, with the text behind them."""
    _, relations = _open(store, space)
    out.show(relations.explain(a, b, k, method=method), drawn_explanation)


@relations_command.command("choose", cls=WithRelationMethods)
@shared.store
@click.argument("typed", nargs=-1, metavar="[STEM CHOICE...]")
@click.option("--questions", type=shared.PATH, metavar="FILE", help="A table of stems, each with its choices.")
@reading
@_method
@_space_and_output
def choose_command(
    store: Path,
    typed: tuple[str, ...],
    questions: Path | None,
    method: str,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Answer multiple-choice analogies.

    In a file, the first column of pairs is the stem, and the others are choices. If a column named answer holds the
    right pair, or its letter or number, the accuracy is given too.
    """
    from firth.relations._multiple_choice import answer_sheet, ranked_choices

    has_typed_question = len(typed) > 1
    if has_typed_question == bool(questions):
        raise click.UsageError("Give either a stem and its choices, or a file with --questions.")
    corpus, relations = _open(store, space)
    if not questions:
        out.show(ranked_choices(relations, typed[0], typed[1:], method=method))
        return
    sheet = read_pair_sheet(sheet_file(questions, corpus, **file_options))
    answered_sheet, accuracy = answer_sheet(relations, sheet, method=method)
    out.write_sheet(answered_sheet)
    if accuracy:
        counts = f"{accuracy.answered:,} of {accuracy.questions:,}"
        say(f"Accuracy {accuracy.share:.3f}: {counts} answered, and the rest at chance.")


@relations_command.command("cluster")
@shared.store
@_pairs
@click.option("--patterns", metavar="FILE|auto", help="Cluster these patterns, or the commonest, in place of pairs.")
@click.option("--mine", type=shared.COUNT, metavar="N", help="With no file, take N from the corpus. Default: 300.")
@click.option("--clusters", "count", type=shared.COUNT, metavar="N", help="Default: the square root of half the items.")
@_paths
@reading
@_space_and_output
def cluster_command(
    store: Path,
    pairs: Path | None,
    patterns: str | None,
    mine: int | None,
    count: int | None,
    paths: bool,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Group pairs and name the groups by their patterns, or group patterns."""
    corpus, relations = _open(store, space)
    if (pairs and (patterns or mine)) or (paths and not patterns):
        raise click.UsageError("--pairs goes with neither --patterns nor --mine, and --paths needs --patterns.")
    mined_count = mine or _MINED_FOR_CLUSTERS
    if not patterns:
        listed_pairs = whole_pairs(read_pair_sheet(sheet_file(pairs, corpus, **file_options))) if pairs else None
        table = relations.cluster(listed_pairs or mined_count, count)
    elif patterns == "auto":
        table = relations.cluster_patterns(mined_count, count, paths=paths)
    else:
        language = corpus.store.index().language
        listed_patterns = read_patterns(Path(patterns), encoding=file_options["encoding"], language=language)
        table = relations.cluster_patterns(listed_patterns or mined_count, count, paths=paths)
    out.show(table)


@relations_command.command("questions")
@shared.store
@_pairs
@shared.limit(20, "questions")
@click.option(
    "--clusters", type=shared.COUNT, metavar="N", help="How many relations there are. Default: a tenth of the pairs."
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Another gives other questions.")
@reading
@_space_and_output
def questions_command(
    store: Path,
    pairs: Path | None,
    k: int,
    seed: int,
    clusters: int | None,
    space: str,
    out: Destination,
    **file_options: Any,
) -> None:
    """Make multiple-choice analogies from clusters of pairs."""
    corpus, relations = _open(store, space)
    listed_pairs = whole_pairs(read_pair_sheet(sheet_file(pairs, corpus, **file_options))) if pairs else None
    out.show(relations.questions(listed_pairs or _MINED_FOR_QUESTIONS, k, clusters=clusters, seed=seed))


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
    store: Path, typed: tuple[str, ...], k: int, pairs: Path | None, paths: bool, out: Destination, **file_options: Any
) -> None:
    """Find patterns like "X solves Y", or compare two."""
    allowed_counts = (0,) if pairs else (1, 2)
    if len(typed) not in allowed_counts:
        raise click.UsageError('Give one or two patterns in quotes, as in "X solves Y", or a file with --pairs.')
    corpus, relations = _open(store)
    compare = partial(relations.compare_patterns, paths=paths)
    if pairs:
        sheet = read_pair_sheet(sheet_file(pairs, corpus, **file_options))
        out.write_sheet(with_answers(sheet, compared_patterns(sheet), compare, echoed_columns=2))
    elif len(typed) == 2:
        out.show(compare([(typed[0], typed[1])]))
    else:
        out.show(relations.paraphrases(typed[0], k, paths=paths))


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
def train_command(
    store: Path, name: str, file: Path, label_column: str | None, space: str, **file_options: Any
) -> None:
    """Learn to name relations from labelled pairs, and save the model."""
    corpus, relations = _open(store, space)
    examples = labelled_pairs(read_pair_sheet(sheet_file(file, corpus, **file_options)), label_column)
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
    store: Path, name: str, typed: tuple[str, ...], pairs: Path | None, out: Destination, **file_options: Any
) -> None:
    """Name pairs' relations with a saved model."""
    if bool(typed) == bool(pairs):
        raise click.UsageError("Give either some pairs, or a file with --pairs.")
    corpus, relations = _open(store)
    classify = partial(relations.classify, name)
    if pairs:
        sheet = read_pair_sheet(sheet_file(pairs, corpus, **file_options))
        out.write_sheet(with_answers(sheet, row_pairs(sheet), classify, echoed_columns=1))
    else:
        out.show(classify(typed))


@relations_command.command("search")
@shared.store
@click.argument("words", nargs=-1, metavar="[QUERY]")
@shared.limit(10)
@click.option("--like", multiple=True, metavar="A:B", help="An example of the relation. May be repeated.")
@click.option("--paraphrases", type=click.IntRange(0), default=0, metavar="N", help="Search N paraphrases too.")
@click.option("--keep", nargs=2, metavar="MODEL LABEL", help="Keep the pairs that a saved model gives this label.")
@_paths
@_space_and_output
def search_command(store: Path, words: tuple[str, ...], k: int, space: str, out: Destination, **options: Any) -> None:
    """Find what fills "X causes cancer", or pairs like some examples.

    With --like, a QUERY such as X:japan fixes one member.
    """
    _, relations = _open(store, space)
    out.show(relations.search(" ".join(words), k, **options))


relations_command.add_command(taxonomy_command)


@relations_command.command("map", cls=WithRelationMethods)
@shared.store
@click.argument("source")
@click.argument("target")
@_method
@_space_and_output
def map_command(store: Path, source: str, target: str, method: str, space: str, out: Destination) -> None:
    """Match two lists of terms by their relations.

    Each list has commas between its terms: "sun, planet, gravity" "electron, nucleus, electromagnetism".
    """
    _, relations = _open(store, space)
    out.show(relations.map(split_list(source), split_list(target), method=method))
