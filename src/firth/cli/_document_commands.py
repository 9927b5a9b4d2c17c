"""Commands that use the vectors of documents."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

import firth
from firth._base._formats import Rows
from firth.cli import _options as shared
from firth.cli._choices_help import InOrder
from firth.cli._draw import drawn_columns, records
from firth.cli._file_options import chosen_texts, reading, sheet_file, texts_options
from firth.cli._render import Destination
from firth.cli._terminal import say
from firth.read._answer_sheets import marked_answers, student_answers
from firth.read._sheet import with_answers
from firth.read._text_sheets import read_one_text

_DOCUMENTS_DRAWN_PER_CLUSTER = 3


def _method(*choices: str) -> shared.Decorator:
    """Return the option --method, whose default is the first choice."""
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


def _drawn_clusters(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw each cluster's size and terms, and its first few documents. Paths are drawn only if there are any."""
    lines = []
    has_paths = False
    for number, group in groupby(records(columns, rows), itemgetter("cluster")):
        members = list(group)
        first = members[0]
        has_paths = has_paths or bool(first["path"])
        lines.append([number, first["path"], len(members), first["terms"], first["id"], first["title"]])
        for member in members[1:_DOCUMENTS_DRAWN_PER_CLUSTER]:
            lines.append([None, "", None, "", member["id"], member["title"]])
    names = ["cluster", "path", "documents", "terms", "id", "title"]
    kept = [column for column, name in enumerate(names) if name != "path" or has_paths]
    return drawn_columns(names, lines, kept)


@documents_command.command("train")
@shared.store
@click.argument("name")
@click.option("--label-column", "label", required=True, metavar="COLUMN", help="The metadata column to learn.")
@_method("linear", "centroid", "neighbours")
@shared.where
@shared.answers
def train_command(store: Path, name: str, label: str, out: Destination, **options: Any) -> None:
    """Learn a column of labels, for classify and route."""
    from firth.documents._accuracy import held_out_accuracy

    table = firth.documents.train(firth.Corpus.open(store), name, label, **options)
    out.show(table)
    accuracy = held_out_accuracy(table)
    if accuracy:
        say(f"Saved {name}. Its accuracy is {accuracy.share:.3f} on {accuracy.documents:,} held-out documents.")
    else:
        say(f"Saved {name}.")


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
    **file_options: Any,
) -> None:
    """Label texts by a trained model. With none, label the store's documents."""
    if sum(map(bool, (typed, file, where))) > 1:
        raise click.UsageError("Give only one of texts, --file and --where.")
    corpus = firth.Corpus.open(store)
    classify = partial(firth.documents.classify, corpus, name)
    if file:
        sheet, texts = chosen_texts(file, corpus, **file_options)
        out.write_sheet(with_answers(sheet, texts, classify, echoed_columns=2))
    else:
        out.show(classify(typed or None, where=where))


@documents_command.command("route")
@shared.store
@click.argument("name")
@click.argument("typed", nargs=-1, metavar="[REQUEST...]")
@texts_options
@click.option("--confidence", type=click.FloatRange(0, 1), default=0.7, help="Ask below this. Default: 0.7.")
@shared.answers
def route_command(
    store: Path,
    name: str,
    typed: tuple[str, ...],
    file: Path | None,
    confidence: float,
    out: Destination,
    **file_options: Any,
) -> None:
    """Send a request to its destination, or ask which is meant."""
    if bool(typed) == bool(file):
        raise click.UsageError("Give either requests in quotes, or a file with --file.")
    corpus = firth.Corpus.open(store)
    route = partial(firth.documents.route, corpus, name, confidence=confidence)
    if file:
        sheet, requests = chosen_texts(file, corpus, **file_options)
        out.write_sheet(with_answers(sheet, requests, route, echoed_columns=1))
    else:
        out.show(route(typed))


@documents_command.command("grade")
@shared.store
@click.argument("file", type=shared.PATH)
@click.option("--answer-column", metavar="COLUMN", help="Default: answer, student_answer or response.")
@click.option("--reference-column", metavar="COLUMN", help="Default: reference, reference_answer, model_answer or key.")
@click.option("--question-column", metavar="COLUMN", help="Default: question, if there is one.")
@click.option("--calibrate", metavar="NAME", help="Learn from the rows that have a score, and save this model.")
@click.option("--score-column", metavar="COLUMN", help="With --calibrate. Default: score, grade or mark.")
@click.option("--model", metavar="NAME", help="Give scores by this saved model.")
@click.option("--space", metavar="NAME", help="The word space that matches words. Default: words.")
@reading
@shared.answers
def grade_command(
    store: Path,
    file: Path,
    answer_column: str | None,
    reference_column: str | None,
    question_column: str | None,
    calibrate: str | None,
    score_column: str | None,
    model: str | None,
    space: str | None,
    out: Destination,
    **file_options: Any,
) -> None:
    """Score the answers in a table against their references."""
    if (calibrate and model) or (score_column and not calibrate):
        raise click.UsageError("Give --calibrate to learn from a column of scores, or --model to use what was learned.")
    corpus = firth.Corpus.open(store)
    sheet = sheet_file(file, corpus, **file_options).read()
    texts = student_answers(
        sheet, answer_column=answer_column, reference_column=reference_column, question_column=question_column
    )
    if calibrate:
        marked, scores = marked_answers(sheet, texts, score_column)
        (fit,) = firth.documents.calibrate(
            corpus, calibrate, marked.answers, marked.references, scores, marked.questions, space=space
        )
        clause = "" if fit.pearson is None else f", and Pearson's r is {fit.pearson:.3f}"
        say(f"Saved {calibrate}. On {fit.answers:,} held-out answers its error is {fit.error:.2f}{clause}.")
    grades = firth.documents.grade(
        corpus, texts.answers, texts.references, texts.questions, model=calibrate or model, space=space
    )
    # No row is faulty, so the grades of all the answers are the ones that are asked for.
    out.write_sheet(with_answers(sheet, texts.answers, lambda answers: grades, echoed_columns=0))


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
    text_or_sentences = [line for line in text.splitlines() if line.strip()] if lines else text
    out.show(firth.documents.segment(corpus, text_or_sentences, parts, method=method))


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
