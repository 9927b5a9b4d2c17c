"""A classifier of texts, as plain arrays."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._api._models import SavedModel
from firth._base._arrays import Array, Strings, prefixed, top_labels, under, unit
from firth._runtime._tasks import slices
from firth.documents._features import Features
from firth.space._sparse import Sparse, side_by_side
from firth.space._weighting import ratio

KIND = "document classifier"
METHODS = ("linear", "centroid", "neighbours")
_NEIGHBOURS = 10
_FOLDS, _MOST_HELD_OUT = 5, 2000
_SCORES_AT_ONCE = 1 << 24


@dataclass(frozen=True)
class ClassScorer:
    """A class's score is `weights` · x + its bias. With `classes`, the weights are examples, whose nearest vote."""

    weights: Any
    biases: Array
    classes: Array | None = None

    @classmethod
    def trained(cls, method: str, matrix: Any, classes: Array, count: int) -> "ClassScorer":
        """Every class must have an example."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        if method == "neighbours":
            return cls(matrix, np.zeros(count), classes)
        if method == "centroid":
            return cls(centroids(matrix, classes, count), np.zeros(count))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            svm = LinearSVC(dual=True, tol=1e-2, random_state=0).fit(matrix, classes)
        signs = np.array([-1, 1] if count == 2 else [1])
        return cls((svm.coef_ * signs[:, None]).astype(np.float32), svm.intercept_ * signs)

    def scores(self, matrix: Any) -> Array:
        if self.classes is None:
            linear: Array = matrix @ self.weights.T + self.biases
            return linear
        votes = np.zeros((matrix.shape[0], len(self.biases)))
        for part in slices(len(votes), max(1, _SCORES_AT_ONCE // len(self.classes))):
            nearest, cosines = self.nearest(matrix[part])
            np.add.at(votes[part], (np.arange(len(nearest))[:, None], self.classes[nearest]), cosines**2)
        return ratio(votes, votes.sum(axis=1, keepdims=True))

    def nearest(self, matrix: Any) -> tuple[Array, Array]:
        cosines = (matrix @ self._by_column).toarray()
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :_NEIGHBOURS]
        return nearest, np.take_along_axis(cosines, nearest, axis=1)

    @cached_property
    def _by_column(self) -> Any:
        return self.weights.T.tocsr()


def centroids(matrix: Any, classes: Array, count: int) -> Array:
    from scipy import sparse

    members = sparse.csr_array((np.ones(len(classes)), (classes, np.arange(len(classes)))), shape=(count, len(classes)))
    return unit((members @ matrix).toarray())


def held_out(method: str, matrix: Any, classes: Array, count: int) -> tuple[Array, Array]:
    """Scores for some examples by scorers that did not see them, and those examples' classes."""
    order = np.random.default_rng(0).permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    folds = np.empty(len(classes), int)
    folds[order] = np.where(np.bincount(classes)[classes[order]] > 1, np.arange(len(order)) % _FOLDS, -1)
    scores, truths = [np.empty((0, count))], [np.empty(0, int)]
    for fold in range(_FOLDS):
        if (is_held := folds == fold).any() and sum(map(len, truths)) < _MOST_HELD_OUT:
            scores.append(
                ClassScorer.trained(method, matrix[~is_held], classes[~is_held], count).scores(matrix[is_held])
            )
            truths.append(classes[is_held])
    return np.vstack(scores), np.concatenate(truths)


def sharpness_for(scores: Array, classes: Array) -> float:
    """The factor on the scores whose softmax best predicts the classes. Targets are softened, as by Platt."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    if not len(classes):
        return 1.0
    doubt = 1 / (len(classes) + 2)
    targets = (1 - doubt) * (classes[:, None] == np.arange(scores.shape[1])) + doubt / scores.shape[1]
    best = minimize_scalar(lambda log: -(targets * log_softmax(np.exp(log) * scores, axis=1)).sum(), bounds=(-2, 6))
    return float(np.exp(best.x))


@dataclass(frozen=True)
class DocumentClassifier:
    """`profiles` are the classes' centroids over the telling terms. `examples` are the ids of any that vote."""

    labels: list[str]
    features: Features
    scorer: ClassScorer
    sharpness: float
    profiles: Any
    examples: Strings

    def probabilities(self, matrix: Any) -> Array:
        from scipy.special import softmax

        found: Array = softmax(self.sharpness * self.scorer.scores(matrix), axis=1)
        return found

    def evidence(self, row: Any, best: int, second: int) -> list[str]:
        """The text's terms that count most for one class against another, or the examples that voted for it."""
        scorer = self.scorer
        if scorer.classes is not None:
            nearest, cosines = (own[0] for own in scorer.nearest(row))
            return [self.examples[at] for at in nearest[(scorer.classes[nearest] == best) & (cosines > 0)][:3].tolist()]
        is_named = row.indices < len(self.features.keys)
        columns = row.indices[is_named]
        shares = row.data[is_named] * (scorer.weights[best, columns] - scorer.weights[second, columns])
        return top_labels(shares, self.features.names, 4, columns)

    def separating(self, rivals: list[int], row: Any) -> list[list[str]]:
        """For each rival class, two terms that mark it off from the others, and that the text lacks."""
        profiles, found = self.profiles[rivals].toarray(), []
        profiles[:, row.indices[row.indices < profiles.shape[1]]] = 0
        for at, own in enumerate(profiles):
            terms: list[str] = []
            for term in top_labels(own - 2 * np.delete(profiles, at, axis=0).max(axis=0), self.features.names, 10):
                terms += [term] * (term[0].isalpha() and not set(term.split()) & set(" ".join(terms).split()))
            found.append(terms[:2])
        return found

    def packed(self) -> SavedModel:
        scorer = self.scorer
        arrays = prefixed("features", self.features.arrays) | prefixed("examples", self.examples.arrays)
        arrays |= {"biases": scorer.biases, **prefixed("profiles", Sparse.of(self.profiles).arrays)}
        if scorer.classes is None:
            arrays["weights"] = scorer.weights
        else:
            arrays |= {"classes": scorer.classes, **prefixed("voters", Sparse.of(scorer.weights).arrays)}
        return SavedModel(KIND, None, self.labels, arrays, {"sharpness": self.sharpness})

    @classmethod
    def unpacked(cls, saved: SavedModel) -> "DocumentClassifier":
        arrays = saved.arrays
        features = Features.unpacked(under("features", arrays))

        def matrix(name: str, width: int) -> Any:
            return side_by_side([Sparse.from_arrays(under(name, arrays), width)])

        if "classes" in arrays:
            scorer = ClassScorer(matrix("voters", len(features.idf)), arrays["biases"][:], arrays["classes"][:])
        else:
            scorer = ClassScorer(arrays["weights"][:], arrays["biases"][:])
        profiles, examples = matrix("profiles", len(features.keys)), Strings(under("examples", arrays))
        return cls(saved.labels, features, scorer, saved.details["sharpness"], profiles, examples)
