"""Classifying documents and routing requests, by a model that is learned from a column of labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._api._arguments import commit_of, index_of, strings_of
from firth._api._commit import check_name
from firth._api._corpus import Corpus
from firth._api._models import open_model, save_model
from firth._base._arrays import Array, Strings, top_labels
from firth._base._errors import InputError
from firth._base._report import note, plural, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.corpus._index import Index, Where
from firth.corpus._where import column_values
from firth.documents._classifier import (
    KIND,
    METHODS,
    ClassScorer,
    DocumentClassifier,
    centroids,
    held_out,
    sharpness_for,
)
from firth.documents._features import Features
from firth.documents._texts import Texts, opening, title_of

MAX_LABELS = 500
_MOST_RIVALS = 3
# With less probability than this among the rivals, there is nothing to ask between.
_HOPELESS = 0.3
_NOTHING_KNOWN = "no known words"


@dataclass(frozen=True)
class Learned:
    """Of the label's `documents`, some were `held_out` of a trial, and this share of those was recognised."""

    label: str
    documents: int
    held_out: int
    recall: float | None
    terms: list[str]


@dataclass(frozen=True)
class ClassifiedDocument:
    """`evidence` is the terms that count most against the runner-up, or the ids of the examples that voted."""

    id: str
    title: str
    label: str | None
    probability: float | None
    evidence: list[str]
    status: str


@dataclass(frozen=True)
class Routed:
    """There is a `destination`, or else a `question` that would settle it among the `candidates`."""

    request: str
    destination: str | None
    probability: float | None
    question: str
    candidates: list[str]
    status: str


def train(corpus: Corpus, name: str, column: str, *, method: str = "linear", where: Where = ()) -> Table[Learned]:
    """Learn a metadata column from the documents that have it, and save the model in the store under `name`.

    The `method` is `linear`, `centroid` or `neighbours`.
    """
    from scipy import sparse

    check_name(name)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    index, given = _labelled(index_of(corpus, where), column)
    labels, classes = np.unique(given, return_inverse=True)
    if not 2 <= len(labels) <= MAX_LABELS:
        raise InputError(f"There must be from 2 to {MAX_LABELS} labels, and the column {column} has {len(labels):,}.")
    if len(labels) == len(given) > 10:
        raise InputError(f"No two documents have the same {column}, so it is not a column of labels.")
    with stage("Training"), repeatably():
        features = Features.of(texts := Texts.stored(index))
        scores, truths = held_out(method, matrix := features.matrix(texts), classes, len(labels))
        profiles = centroids(matrix[:, : len(features.keys)], classes, len(labels)) * features.is_telling
        scorer, ids = ClassScorer.trained(method, matrix, classes, len(labels)), [id_ for id_, _ in index.places()]
        voters = Strings.of(ids if method == "neighbours" else [])
        model = DocumentClassifier(
            labels.tolist(), features, scorer, sharpness_for(scores, truths), sparse.csr_array(profiles), voters
        )
    save_model(corpus.store, name, model.packed())
    rows = Table[Learned](Learned)
    for number, label in enumerate(model.labels):
        is_right = scores[truths == number].argmax(axis=1) == number
        terms = top_labels(profiles[number] - profiles.mean(axis=0), features.names, 5)
        recall = float(is_right.mean()) if len(is_right) else None
        rows.append(Learned(label, int((classes == number).sum()), len(is_right), recall, terms))
    return rows


def _labelled(index: Index, column: str) -> tuple[Index, list[str]]:
    values = [" ".join(value.split()) for value in column_values(index, column)]
    if lacking := [place for (_, place), value in zip(index.places(), values, strict=True) if not value]:
        note(f"Left out {plural(len(lacking), 'document')} with no {column}.")
    if len(spellings := set(values)) > len({value.casefold() for value in spellings}):
        note(f"Some values of {column} differ only in case. They are learned as different labels.")
    return index.without(lacking), list(filter(None, values))


def _model(corpus: Corpus, name: str) -> DocumentClassifier:
    return DocumentClassifier.unpacked(open_model(commit_of(corpus), name, KIND))


def _ranked(model: DocumentClassifier, texts: Texts) -> Iterator[tuple[Any, Array | None, list[int]]]:
    """Each text's features, its probabilities unless it has no known term, and the classes from the likeliest."""
    matrix = model.features.matrix(texts)
    for at, chances in enumerate(model.probabilities(matrix).round(6) if len(texts) else ()):
        row = matrix[at : at + 1]
        is_known = (row.indices < len(model.features.keys)).any()
        yield row, chances if is_known else None, np.argsort(-chances, kind="stable").tolist()


def classify(
    corpus: Corpus, name: str, texts: str | Iterable[str] | None = None, *, where: Where = ()
) -> Table[ClassifiedDocument]:
    """Label some texts by a saved model; or, given none, the store's documents. Texts' ids count from 1."""
    model, index, rows = _model(corpus, name), index_of(corpus, where), Table[ClassifiedDocument](ClassifiedDocument)
    if texts is None:
        own, names = Texts.stored(index), [(id_, title_of(index.segments[s], d)) for id_, (s, d) in index.places()]
    elif where:
        raise InputError("Give texts, or conditions on the store's documents, not both.")
    else:
        given = strings_of(texts)
        own, names = Texts.typed(index, given), [(str(n), opening(text)) for n, text in enumerate(given, 1)]
    for named, (row, chances, (best, second, *_)) in zip(names, _ranked(model, own), strict=True):
        if chances is None:
            rows.append(ClassifiedDocument(*named, None, None, [], _NOTHING_KNOWN))
        else:
            rows.append(
                ClassifiedDocument(
                    *named, model.labels[best], float(chances[best]), model.evidence(row, best, second), "ok"
                )
            )
    return rows


def route(corpus: Corpus, name: str, requests: str | Iterable[str], *, confidence: float = 0.7) -> Table[Routed]:
    """Send each request to its label if that has at least this probability. Otherwise ask between the likeliest.

    To use the reply, route the request again with the reply added to it.
    """
    model, given, rows = _model(corpus, name), strings_of(requests), Table[Routed](Routed)
    confidence = checked_number("confidence", confidence, 0, 1)
    for request, (row, chances, order) in zip(
        given, _ranked(model, Texts.typed(corpus.store.index(), given)), strict=True
    ):
        is_telling = model.features.is_telling[row.indices[row.indices < len(model.features.keys)]].any()
        if chances is None or not is_telling or chances[order[:_MOST_RIVALS]].sum() < min(confidence, _HOPELESS):
            rows.append(Routed(request, None, None, "Could you put that another way?", [], "unclear"))
        elif (chance := float(chances[order[0]])) >= confidence:
            rows.append(Routed(request, model.labels[order[0]], chance, "", [model.labels[order[0]]], "ok"))
        else:
            rivals = order[: 2 if chances[order[:2]].sum() >= max(confidence, 0.9) else _MOST_RIVALS]
            names = [model.labels[rival] for rival in rivals]
            marks = zip(names, model.separating(rivals, row), strict=True)
            *options, last = (f"“{', '.join(terms or [label])}”" for label, terms in marks)
            rows.append(Routed(request, None, chance, f"Is it about {', '.join(options)} or {last}?", names, "ok"))
    return rows
