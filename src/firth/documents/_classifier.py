"""A trained classifier of texts: what it predicts, its reasons, and how it is saved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from firth._api._commit import Commit
from firth._api._models import SavedModel, open_model
from firth._base._arrays import Array, Strings, prefixed, top_labels, under
from firth.documents._features import Features
from firth.documents._scorers import ClassScorer, LinearScorer, VotingScorer
from firth.documents._texts import Texts
from firth.space._sparse import Sparse, side_by_side

_KIND = "document classifier"
_VOTERS_AS_EVIDENCE = 3
_TERMS_AS_EVIDENCE = 4
# Of the terms that best mark a class off: how many are looked at, and how many are kept.
_MARKS_TRIED = 10
_MARKS_KEPT = 2


class TextPrediction(NamedTuple):
    """What a classifier makes of one text.

    - `row`: the text's features, as a sparse matrix of one row.
    - `probabilities`: that of each class.
    - `ranking`: the classes, from the likeliest.
    - `known_columns`: the terms and pairs of the text that the classifier knows.
    """

    row: Any
    probabilities: Array
    ranking: list[int]
    known_columns: Array


@dataclass(frozen=True)
class DocumentClassifier:
    """A model that gives a text one of its `labels`. A class is a place among those.

    - `sharpness`: the probabilities are softmax(sharpness × scores).
    - `profiles`: the classes' centroids over the telling terms. It is sparse, classes × named columns.
    - `example_ids`: the ids of the documents that vote, if the scorer has such.
    """

    labels: list[str]
    features: Features
    scorer: ClassScorer
    sharpness: float
    profiles: Any
    example_ids: Strings

    def predictions(self, texts: Texts) -> Iterator[TextPrediction]:
        """Yield a prediction for each text."""
        from scipy.special import softmax

        if not len(texts):
            return
        matrix = self.features.matrix(texts)
        table = softmax(self.sharpness * self.scorer.scores(matrix), axis=1).round(6)
        for number, probabilities in enumerate(table):
            row = matrix[number : number + 1]
            ranking = np.argsort(-probabilities, kind="stable").tolist()
            yield TextPrediction(row, probabilities, ranking, self.features.named_columns(row))

    def evidence(self, prediction: TextPrediction) -> list[str]:
        """Return the terms that count most for the best class against the next, or the examples that voted for it."""
        best, runner_up = prediction.ranking[:2]
        row = prediction.row
        if isinstance(self.scorer, VotingScorer):
            (voters,), (cosines,) = self.scorer.nearest(row)
            supporters = voters[(self.scorer.classes[voters] == best) & (cosines > 0)]
            return [self.example_ids[voter] for voter in supporters[:_VOTERS_AS_EVIDENCE].tolist()]
        columns = prediction.known_columns
        values = row.data[row.indices < self.features.named_count]
        shares = values * (self.scorer.weights[best, columns] - self.scorer.weights[runner_up, columns])
        return top_labels(shares, self.features.names, _TERMS_AS_EVIDENCE, columns)

    def distinguishing_terms(self, rivals: list[int], prediction: TextPrediction) -> list[list[str]]:
        """Return, for each rival class, up to two terms that mark it off from the others and that the text lacks."""
        profiles = self.profiles[rivals].toarray()
        profiles[:, prediction.known_columns] = 0
        terms_by_rival = []
        for place, profile in enumerate(profiles):
            strongest_other = np.delete(profiles, place, axis=0).max(axis=0)
            marks = top_labels(profile - 2 * strongest_other, self.features.names, _MARKS_TRIED)
            terms_by_rival.append(_without_repeated_words(marks)[:_MARKS_KEPT])
        return terms_by_rival

    def packed(self) -> SavedModel:
        """Return the classifier as the store keeps it."""
        scorer = self.scorer
        arrays = {
            **prefixed("features", self.features.packed()),
            **prefixed("examples", self.example_ids.arrays),
            # Voters have no biases, but the stored form always has the array.
            "biases": scorer.biases if isinstance(scorer, LinearScorer) else np.zeros(scorer.class_count),
            **prefixed("profiles", Sparse.of(self.profiles).arrays),
        }
        if isinstance(scorer, LinearScorer):
            arrays["weights"] = scorer.weights
        else:
            arrays["classes"] = scorer.classes
            arrays |= prefixed("voters", Sparse.of(scorer.examples).arrays)
        details = {"sharpness": self.sharpness}
        return SavedModel(kind=_KIND, space=None, labels=self.labels, arrays=arrays, details=details)

    @classmethod
    def open(cls, commit: Commit, name: str) -> "DocumentClassifier":
        """Return the classifier that is saved under this name."""
        saved = open_model(commit, name, _KIND)
        arrays = saved.arrays
        features = Features.unpacked(under("features", arrays))

        def sparse_matrix(prefix: str, width: int) -> Any:
            return side_by_side([Sparse.from_arrays(under(prefix, arrays), width)])

        scorer: ClassScorer
        if "classes" in arrays:
            scorer = VotingScorer(sparse_matrix("voters", len(features.idf)), arrays["classes"][:], len(saved.labels))
        else:
            scorer = LinearScorer(arrays["weights"][:], arrays["biases"][:])
        return cls(
            labels=saved.labels,
            features=features,
            scorer=scorer,
            sharpness=saved.details["sharpness"],
            profiles=sparse_matrix("profiles", features.named_count),
            example_ids=Strings(under("examples", arrays)),
        )


def _without_repeated_words(terms: list[str]) -> list[str]:
    """Return the terms that start with a letter and share no word with one that was kept before them."""
    kept = []
    used_words: set[str] = set()
    for term in terms:
        if term[0].isalpha() and used_words.isdisjoint(term.split()):
            kept.append(term)
            used_words.update(term.split())
    return kept
