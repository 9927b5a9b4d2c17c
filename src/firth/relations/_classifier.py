"""Naming a pair's relation, from labelled examples."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from firth._api._models import SavedModel
from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.contexts.pairs._members import Pair
from firth.relations._evidence import PairEvidence
from firth.relations._spelling import spelling_rows
from firth.relations._vectors import member_vectors, trust

KIND = "relations"
MAX_EXAMPLES = 200_000

_NETWORKS, _HIDDEN, _EPOCHS, _BATCH = 5, 256, 4, 128
_LEAST_STEPS, _PENALTY = 100, 0.01
_COMMONEST_PATTERNS, _SPELLING_COLUMNS = 250, 61
_PAIRS_AT_ONCE = 50_000


def features(evidence: PairEvidence, pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """A row for each pair, and which pairs are known."""
    (first, second, known), seen = member_vectors(evidence.words, pairs), evidence.background.seen(pairs)
    half, spelling = seen.weights.shape[1] // 2, spelling_rows(pairs, evidence.index.language).tocoo()
    commonest = np.arange(min(half, _COMMONEST_PATTERNS))
    changes = np.zeros((len(pairs), _SPELLING_COLUMNS), np.float32)
    changes[spelling.row, spelling.col % _SPELLING_COLUMNS] = spelling.data
    rows = evidence.words.rows([member for pair in pairs for member in pair]).reshape(-1, 2)
    counts = np.column_stack([evidence.space.model.rows.frequencies[:][rows] * (rows >= 0), seen.search.frequencies])
    cosines = (first * second).sum(axis=1, keepdims=True)
    blocks = [
        *(first, second, 8 * first * second, np.abs(first - second) / 2, cosines, np.log1p(counts) / 10, changes),
        evidence.background.expected(first, second),
        seen.latent * trust(seen) / 2,
        seen.weights[:, np.append(commonest, commonest + half)].toarray() * trust(seen),
    ]
    return np.hstack(blocks, dtype=np.float32) * 3, known | changes.any(axis=1)


def fitted(inputs: Array, classes: Array) -> dict[str, Indexable]:
    """A few small networks, whose probabilities are averaged."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    centre, batch = inputs.mean(axis=0), min(_BATCH, len(inputs))
    epochs, inputs = max(_EPOCHS, _LEAST_STEPS * batch // len(inputs)), inputs - centre
    arrays: dict[str, Indexable] = {"centre": centre}
    with stage("Training", _NETWORKS) as advance, serial_blas(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for seed in range(_NETWORKS):
            network = MLPClassifier((_HIDDEN,), alpha=_PENALTY, batch_size=batch, max_iter=epochs, random_state=seed)
            network.fit(inputs, classes)
            parts = zip(
                ("inner", "outer", "inner_bias", "outer_bias"), network.coefs_ + network.intercepts_, strict=True
            )
            arrays |= prefixed(str(seed), dict(parts))
            advance(1)
    return arrays


def probabilities(arrays: Mapping[str, Indexable], inputs: Array) -> Array:
    from scipy.special import softmax

    inputs, found = inputs.astype(np.float64) - arrays["centre"][:], []
    for seed in range(_NETWORKS):
        own = {name: array[:] for name, array in under(str(seed), arrays).items()}
        logits = (inputs @ own["inner"] + own["inner_bias"]).clip(0) @ own["outer"] + own["outer_bias"]
        found.append(softmax(np.hstack([0 * logits, logits]) if logits.shape[1] == 1 else logits, axis=1))
    mean: Array = np.mean(found, axis=0)
    return mean


@dataclass(frozen=True)
class RelationClassifier:
    """It keeps its examples, so that it can be trained again after the store has changed."""

    evidence: PairEvidence
    examples: list[Pair]
    classes: Array
    labels: list[str]
    arrays: Mapping[str, Indexable]

    @classmethod
    def trained(cls, evidence: PairEvidence, examples: Sequence[Pair], labels: Sequence[str]) -> "RelationClassifier":
        if len(examples) > MAX_EXAMPLES:
            raise InputError(f"That is {len(examples):,} examples, and the limit is {MAX_EXAMPLES:,}.")
        if len(set(labels)) < 2:
            raise InputError("Give examples of at least two labels.")
        inputs, known = features(evidence, examples)
        names, classes = np.unique(np.array(labels, object), return_inverse=True)
        if lacking := sorted(set(names) - set(names[classes[known]])):
            raise InputError(f"No example of {lacking[0]!r} has words that the store knows.")
        if not known.all():
            first = ":".join(examples[int(np.argmin(known))])
            note(f"Left out {(~known).sum():,} of the {len(known):,} examples for unknown words, such as {first}.")
        return cls(evidence, list(examples), classes, names.tolist(), fitted(inputs[known], classes[known]))

    def packed(self) -> SavedModel:
        members = Strings.of(member for pair in self.examples for member in pair)
        arrays = {"classes": self.classes, **prefixed("examples", members.arrays), **prefixed("fitted", self.arrays)}
        return SavedModel(KIND, self.evidence.space_name, self.labels, arrays, {"basis": _basis(self.evidence)})

    @classmethod
    def unpacked(cls, evidence: PairEvidence, saved: SavedModel) -> "RelationClassifier":
        members, labels, classes = (
            list(Strings(under("examples", saved.arrays))),
            saved.labels,
            saved.arrays["classes"][:],
        )
        examples, arrays = list(zip(members[::2], members[1::2], strict=True)), under("fitted", saved.arrays)
        if saved.details["basis"] != _basis(evidence):

            def again() -> Mapping[str, Indexable]:
                note("The store has changed, so the classifier is trained again from its examples.")
                return cls.trained(evidence, examples, [labels[n] for n in classes.tolist()]).arrays

            arrays = dict(evidence.index.cached((saved.checksum, _basis(evidence)), again))
        return cls(evidence, examples, classes, labels, arrays)

    def probabilities(self, pairs: Sequence[Pair]) -> Array:
        """A column for each label; NaN for an unknown pair."""
        found = [np.empty((0, len(self.labels)))]
        for part in slices(len(pairs), _PAIRS_AT_ONCE):
            inputs, known = features(self.evidence, pairs[part])
            found.append(np.where(known[:, None], probabilities(self.arrays, inputs), np.nan))
        return np.vstack(found)


def _basis(evidence: PairEvidence) -> str:
    return f"{evidence.index.basis} {evidence.words.basis}"
