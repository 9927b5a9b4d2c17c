"""Commands that use the vectors of documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder
from firth.cli._draw import drawn
from firth.cli._file_options import chosen_texts, reading, sheet_file, texts_options
from firth.cli._render import Destination
from firth.cli._terminal import say
from firth.read import _roles as roles
from firth.read._sheet import numbers_by_row, required_texts, texts_in_role, texts_named, with_answers
from firth.read._text_sheets import read_one_text


def _method(*choices: str) -> shared.Decorator:
    return click.option("--method", type=click.Choice(choices), default=choices[0], help=f"Default: {choices[0]}.")


@click.group("documents", cls=InOrder)
def documents_command() -> None:
    """Cluster, classify, grade, segment and question documents."""


@documents_command.command("cluster")
@shared.store
@click.option("--clusters", type=shared.COUNT, metavar="N", help="Default: the root of half the documents, up to 50.")
@_method("kmeans", "soft", "single", "complete", "average")
@shared.where
@shared.threads
@shared.answers
def cluster_command(store: Path, clusters: int | None, out: Destination, **options: Any) -> None:
    """Group documents, and name each group by its terms.

    On the screen there are three documents for each cluster. Other formats have them all.
    """
    out.show(firth.documents.cluster(firth.Corpus.open(store), clusters, **options), _drawn_clusters)


def _drawn_clusters(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    lines = []
    for number, own in groupby((dict(zip(columns, row, strict=True)) for row in rows), lambda row: row["cluster"]):
        first, *others = members = list(own)
        lines.append([number, first["path"], len(members), first["terms"], first["id"], first["title"]])
        lines += [[None, "", None, "", row["id"], row["title"]] for row in others[:2]]
    names = ["cluster", "path", "documents", "terms", "id", "title"]
    kept = [at for at, name in enumerate(names) if name != "path" or any(line[at] for line in lines)]
    return drawn([names[at] for at in kept], ([line[at] for at in kept] for line in lines))


@documents_command.command("train")
@shared.store
@click.argument("name")
@click.option("--label-column", "label", required=True, metavar="COLUMN", help="The metadata column to learn.")
@_method("linear", "centroid", "neighbours")
@shared.where
@shared.answers
def train_command(store: Path, name: str, label: str, out: Destination, **options: Any) -> None:
    """Learn a column of labels, for classify and route."""
    table = firth.documents.train(firth.Corpus.open(store), name, label, **options)
    out.show(table)
    tried, right = sum(row.held_out for row in table), sum(row.held_out * (row.recall or 0) for row in table)
    say(f"Saved {name}." + (f" Its accuracy is {right / tried:.3f} on {tried:,} held-out documents." if tried else ""))


@documents_command.command("classify")
@shared.store
@click.argument("name")
@click.argument("typed", nargs=-1, metavar="[TEXT...]")
@texts_options
@shared.where
@shared.answers
def classify_command(
    store: Path,
    name: str,
    typed: tuple[str, ...],
    file: Path | None,
    where: tuple[str, ...],
    out: Destination,
    **how: Any,
) -> None:
    """Label texts by a trained model. With none, label the store's documents."""
    if sum(map(bool, (typed, file, where))) > 1:
        raise click.UsageError("Give only one of texts, --file and --where.")
    corpus = firth.Corpus.open(store)
    if not file:
        return out.show(firth.documents.classify(corpus, name, typed or None, where=where))
    sheet, asked = chosen_texts(file, corpus, **how)
    return out.write_sheet(
        with_answers(sheet, asked, lambda given: firth.documents.classify(corpus, name, given), echoed=2)
    )


@documents_command.command("route")
@shared.store
@click.argument("name")
@click.argument("typed", nargs=-1, metavar="[REQUEST...]")
@texts_options
@click.option("--confidence", type=click.FloatRange(0, 1), default=0.7, help="Ask below this. Default: 0.7.")
@shared.answers
def route_command(
    store: Path, name: str, typed: tuple[str, ...], file: Path | None, confidence: float, out: Destination, **how: Any
) -> None:
    """Send a request to its destination, or ask which is meant."""
    if bool(typed) == bool(file):
        raise click.UsageError("Give either requests in quotes, or a file with --file.")
    corpus = firth.Corpus.open(store)

    def routed(requests: Sequence[str]) -> Any:
        return firth.documents.route(corpus, name, requests, confidence=confidence)

    if not file:
        return out.show(routed(typed))
    sheet, asked = chosen_texts(file, corpus, **how)
    return out.write_sheet(with_answers(sheet, asked, routed, echoed=1))


@documents_command.command("grade")
@shared.store
@click.argument("file", type=shared.PATH)
@click.option("--answer-column", "answer", metavar="COLUMN", help="Default: answer, student_answer or response.")
@click.option(
    "--reference-column",
    "reference",
    metavar="COLUMN",
    help="Default: reference, reference_answer, model_answer or key.",
)
@click.option("--question-column", "question", metavar="COLUMN", help="Default: question, if there is one.")
@click.option("--calibrate", metavar="NAME", help="Learn from the rows that have a score, and save this model.")
@click.option("--score-column", "score", metavar="COLUMN", help="With --calibrate. Default: score, grade or mark.")
@click.option("--model", metavar="NAME", help="Give scores by this saved model.")
@click.option("--space", metavar="NAME", help="The word space that matches words. Default: words.")
@reading
@shared.answers
def grade_command(
    store: Path,
    file: Path,
    calibrate: str | None,
    model: str | None,
    space: str | None,
    out: Destination,
    **how: Any,
) -> None:
    """Score the answers in a table against their references."""
    named = {name: how.pop(name) for name in ("answer", "reference", "question", "score")}
    if (calibrate and model) or (named["score"] and not calibrate):
        raise click.UsageError("Give --calibrate to learn from a column of scores, or --model to use what was learned.")
    corpus = firth.Corpus.open(store)
    sheet = sheet_file(file, corpus, **how).read()
    answers = required_texts(sheet, roles.STUDENT_ANSWER, named["answer"], "--answer-column")
    references = required_texts(sheet, roles.REFERENCE_ANSWER, named["reference"], "--reference-column")
    questions = texts_named(sheet, named["question"]) if named["question"] else texts_in_role(sheet, roles.QUESTION)
    if calibrate:
        scores = numbers_by_row(sheet, required_texts(sheet, roles.MARK, named["score"], "--score-column"), "score")
        own = [[column[at] for at in scores] if column else None for column in (answers, references, questions)]
        (fitted,) = firth.documents.calibrate(
            corpus, calibrate, own[0] or [], own[1] or [], scores.values(), own[2], space=space
        )
        pearson = "" if fitted.pearson is None else f", and Pearson's r is {fitted.pearson:.3f}"
        say(f"Saved {calibrate}. On {fitted.answers:,} held-out answers its error is {fitted.error:.2f}{pearson}.")
    table = firth.documents.grade(corpus, answers, references, questions, model=calibrate or model, space=space)
    out.write_sheet(with_answers(sheet, answers, lambda given: table, echoed=0))


@documents_command.command("segment")
@shared.store
@click.argument("id_", required=False, metavar="[ID]")
@click.option("--file", type=shared.PATH, metavar="FILE", help="A text that is not in the store.")
@click.option("--lines", is_flag=True, help="Each line is one sentence, or one turn of a dialogue.")
@click.option("--parts", type=shared.COUNT, metavar="N", help="Default: as many as the method finds.")
@_method("c99", "texttiling")
@shared.encoding
@shared.answers
def segment_command(
    store: Path,
    id_: str | None,
    file: Path | None,
    lines: bool,
    parts: int | None,
    method: str,
    encoding: str | None,
    out: Destination,
) -> None:
    """Cut a document where its topic changes."""
    from firth.documents._sentences import text_of

    if (id_ is None) == (file is None):
        raise click.UsageError("Give either a document's id, or a file with --file.")
    corpus = firth.Corpus.open(store)
    index = corpus.store.index()
    text = read_one_text(file, index.language, encoding) if file else text_of(index, str(id_))
    given = list(filter(str.strip, text.splitlines())) if lines else text
    out.show(firth.documents.segment(corpus, given, parts, method=method))


@documents_command.command("answer")
@shared.store
@click.argument("question")
@shared.limit(3, "answers")
@shared.where
@shared.answers
def answer_command(store: Path, question: str, k: int, where: tuple[str, ...], out: Destination) -> None:
    """Answer a question, and quote the sentence."""
    out.show(firth.documents.answer(firth.Corpus.open(store), question, k, where=where))


@documents_command.command("duplicates")
@shared.store
@click.option("--threshold", type=float, default=0.5, help="The least Jaccard similarity. Default: 0.5.")
@click.option("--run-length", type=shared.COUNT, default=4, metavar="N", help="Words in a run. Default: 4.")
@click.option("--paragraphs", is_flag=True, help="Compare paragraphs, to find a reprint inside a longer text.")
@shared.where
@shared.threads
@shared.answers
def duplicates_command(store: Path, out: Destination, **options: Any) -> None:
    """List near-duplicates and reprints."""
    out.show(firth.documents.duplicates(firth.Corpus.open(store), **options))
