"""Learning a column of labels, and labelling texts by what was learned."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import commit_of, index_of, strings_of
from firth._api._commit import check_name
from firth._api._corpus import Corpus
from firth._api._models import save_model
from firth._base._arrays import Strings, top_labels
from firth._base._errors import InputError
from firth._base._report import note, plural, stage
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.corpus._index import Index, Where
from firth.corpus._where import column_values
from firth.documents._classifier import DocumentClassifier
from firth.documents._features import Features
from firth.documents._scorers import METHODS, centroids, held_out_scores, sharpness_for, trained_scorer
from firth.documents._texts import Texts
from firth.documents._titles import opening, title_or_opening

MAX_LABELS = 500
# Up to this many documents may each have a different label. Beyond it, the column is taken for ids or the like.
_MOST_ALL_DIFFERENT = 10
_TERMS_FOR_A_LABEL = 5


@dataclass(frozen=True)
class Learned:
    """What a classifier learned of one label: a row of `train`."""

    label: str
    documents: int
    held_out: int
    recall: float | None
    terms: list[str]


@dataclass(frozen=True)
class ClassifiedDocument:
    """A text and its likeliest label: a row of `classify`."""

    id: str
    title: str
    label: str | None
    probability: float | None
    evidence: list[str]
    status: str


def train(corpus: Corpus, name: str, column: str, *, method: str = "linear", where: Where = ()) -> Table[Learned]:
    """Learn a metadata `column` from the documents that have it, and save the model in the store under `name`.

    - `method`: `linear` for a support vector machine, `centroid` for the nearest mean of a label's documents, or
      `neighbours` for a vote of the ten nearest documents.
    - `where`: conditions on the documents to learn from.

    There is a row for each `label`. Of its `documents`, some were `held_out` of a trial, and `recall` is the share of
    those that was recognised. Its `terms` are those that it weighs most above the other labels.

    >>> import firth
    >>> requests = {"cards": ["lost card", "new card", "card stolen"], "loans": ["car loan", "loan rates", "a loan"]}
    >>> records = [{"text": text, "team": team} for team in requests for text in requests[team]]
    >>> corpus = firth.Corpus.build("bank.firth", texts=records, space=False)
    >>> [(row.label, row.documents, row.terms[0]) for row in firth.documents.train(corpus, "teams", "team")]
    [('cards', 3, 'card'), ('loans', 3, 'loan')]
    """
    from scipy import sparse

    check_name(name)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    index, document_labels = _labelled_documents(index_of(corpus, where), column)
    labels, classes = np.unique(document_labels, return_inverse=True)
    _check_labels(column, label_count=len(labels), document_count=len(classes))

    with stage("Training"), repeatably():
        texts = Texts.stored(index)
        features = Features.of(texts)
        matrix = features.matrix(texts)
        trial_scores, trial_classes = held_out_scores(method, matrix, classes, len(labels))
        profiles = centroids(matrix[:, : features.named_count], classes, len(labels)) * features.is_telling
        classifier = DocumentClassifier(
            labels=labels.tolist(),
            features=features,
            scorer=trained_scorer(method, matrix, classes, len(labels)),
            sharpness=sharpness_for(trial_scores, trial_classes),
            profiles=sparse.csr_array(profiles),
            example_ids=Strings.of([id_ for id_, _ in index.places()] if method == "neighbours" else []),
        )
    save_model(corpus.store, name, classifier.packed())

    rows = Table[Learned](Learned)
    mean_profile = profiles.mean(axis=0)
    for number, label in enumerate(classifier.labels):
        is_recognised = trial_scores[trial_classes == number].argmax(axis=1) == number
        rows.append(
            Learned(
                label=label,
                documents=int((classes == number).sum()),
                held_out=len(is_recognised),
                recall=float(is_recognised.mean()) if len(is_recognised) else None,
                terms=top_labels(profiles[number] - mean_profile, features.names, _TERMS_FOR_A_LABEL),
            )
        )
    return rows


def _labelled_documents(index: Index, column: str) -> tuple[Index, list[str]]:
    """Return the index of the documents that have a value in the column, and their values."""
    values = [" ".join(value.split()) for value in column_values(index, column)]
    unlabelled = [place for (_, place), value in zip(index.places(), values, strict=True) if not value]
    if unlabelled:
        note(f"Left out {plural(len(unlabelled), 'document')} with no {column}.")
    spellings = set(values)
    if len(spellings) > len({value.casefold() for value in spellings}):
        note(f"Some values of {column} differ only in case. They are learned as different labels.")
    return index.without(unlabelled), [value for value in values if value]


def _check_labels(column: str, *, label_count: int, document_count: int) -> None:
    if not 2 <= label_count <= MAX_LABELS:
        raise InputError(f"There must be from 2 to {MAX_LABELS} labels, and the column {column} has {label_count:,}.")
    if label_count == document_count and document_count > _MOST_ALL_DIFFERENT:
        raise InputError(f"No two documents have the same {column}, so it is not a column of labels.")


def classify(
    corpus: Corpus, name: str, texts: str | Iterable[str] | None = None, *, where: Where = ()
) -> Table[ClassifiedDocument]:
    """Label some `texts` by the model that `train` saved under `name`.

    Given no texts, it labels the store's documents, or those that meet the conditions in `where`.

    There is a row for each text, with its `id` (texts count from 1), `title`, `label` and that label's `probability`.
    `evidence` is the terms that count most against the runner-up, or the ids of the examples that voted. The `status`
    is `ok`, or else `no known words`, and then there is no label.

    >>> import firth
    >>> requests = {"cards": ["lost card", "new card", "card stolen"], "loans": ["car loan", "loan rates", "a loan"]}
    >>> records = [{"text": text, "team": team} for team in requests for text in requests[team]]
    >>> corpus = firth.Corpus.build("bank.firth", texts=records, space=False)
    >>> learned = firth.documents.train(corpus, "teams", "team")
    >>> for row in firth.documents.classify(corpus, "teams", ["My card was stolen", "Hello"]):
    ...     print(row.label, row.evidence, row.status)
    cards ['card', 'stolen'] ok
    None [] no known words
    """
    classifier = DocumentClassifier.open(commit_of(corpus), name)
    index = index_of(corpus, where)
    if texts is None:
        analysed = Texts.stored(index)
        headings = [
            (id_, title_or_opening(index.segments[segment], document)) for id_, (segment, document) in index.places()
        ]
    elif where:
        raise InputError("Give texts, or conditions on the store's documents, not both.")
    else:
        strings = strings_of(texts)
        analysed = Texts.typed(index, strings)
        headings = [(str(number), opening(text)) for number, text in enumerate(strings, 1)]

    rows = Table[ClassifiedDocument](ClassifiedDocument)
    for (id_, title), prediction in zip(headings, classifier.predictions(analysed), strict=True):
        if not len(prediction.known_columns):
            rows.append(ClassifiedDocument(id_, title, None, None, [], "no known words"))
            continue
        best = prediction.ranking[0]
        probability = float(prediction.probabilities[best])
        evidence = classifier.evidence(prediction)
        rows.append(ClassifiedDocument(id_, title, classifier.labels[best], probability, evidence, "ok"))
    return rows
