"""Sending a request to its label, or asking a question that would settle where it goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from firth._api._arguments import commit_of, strings_of
from firth._api._corpus import Corpus
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.documents._classifier import DocumentClassifier, TextPrediction
from firth.documents._texts import Texts

_MOST_RIVALS = 3
# With less probability than this among the rivals, there is nothing to ask between.
_HOPELESS = 0.3
# With this much between the first two, the third is not worth offering.
_ENOUGH_FOR_TWO = 0.9


@dataclass(frozen=True)
class Routed:
    """Where a request goes, or what to ask about it: a row of `route`."""

    request: str
    destination: str | None
    probability: float | None
    question: str
    candidates: list[str]
    status: str


def route(corpus: Corpus, name: str, requests: str | Iterable[str], *, confidence: float = 0.7) -> Table[Routed]:
    """Send each request to its label, by the model that `train` saved under `name`, or else ask about it.

    There is a row for each `request`. It has a `destination` if the likeliest label's `probability` is at least
    `confidence`. Otherwise it has a `question` that would settle it among two or three `candidates`. To use the reply,
    route the request again with the reply added to it. The `status` is `ok`, or else `unclear` if the request has no
    known content word or no likely candidates.

    >>> import firth
    >>> requests = {"cards": ["card help", "new card", "lost card"], "loans": ["loan help", "new loan", "loan rates"]}
    >>> records = [{"text": text, "team": team} for team in requests for text in requests[team]]
    >>> corpus = firth.Corpus.build("bank.firth", texts=records, space=False)
    >>> learned = firth.documents.train(corpus, "teams", "team")
    >>> clear, vague = firth.documents.route(corpus, "teams", ["I lost my card", "help"])
    >>> clear.destination
    'cards'
    >>> vague.destination, sorted(vague.candidates)
    (None, ['cards', 'loans'])
    """
    commit = commit_of(corpus)
    classifier = DocumentClassifier.open(commit, name)
    requests = strings_of(requests)
    confidence = checked_number("confidence", confidence, 0, 1)
    predictions = classifier.predictions(Texts.typed(commit.index, requests))
    rows = Table[Routed](Routed)
    for request, prediction in zip(requests, predictions, strict=True):
        rows.append(_routed(classifier, request, prediction, confidence))
    return rows


def _routed(classifier: DocumentClassifier, request: str, prediction: TextPrediction, confidence: float) -> Routed:
    probabilities = prediction.probabilities
    rivals = prediction.ranking[:_MOST_RIVALS]
    has_telling_term = classifier.features.is_telling[prediction.known_columns].any()
    if not has_telling_term or probabilities[rivals].sum() < min(confidence, _HOPELESS):
        return Routed(request, None, None, "Could you put that another way?", [], "unclear")

    best_probability = float(probabilities[rivals[0]])
    if best_probability >= confidence:
        destination = classifier.labels[rivals[0]]
        return Routed(request, destination, best_probability, "", [destination], "ok")

    if probabilities[rivals[:2]].sum() >= max(confidence, _ENOUGH_FOR_TWO):
        rivals = rivals[:2]
    candidates = [classifier.labels[rival] for rival in rivals]
    question = _question(candidates, classifier.distinguishing_terms(rivals, prediction))
    return Routed(request, None, best_probability, question, candidates, "ok")


def _question(labels: list[str], terms_by_label: list[list[str]]) -> str:
    """Return a question that offers each label by its terms, or by its name if it has none."""
    options = [f"“{', '.join(terms or [label])}”" for label, terms in zip(labels, terms_by_label, strict=True)]
    return f"Is it about {', '.join(options[:-1])} or {options[-1]}?"
