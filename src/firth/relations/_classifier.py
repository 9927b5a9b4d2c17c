"""Naming a pair's relation, from labelled examples: a row of features for each pair, and a few small networks."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from firth._api._commit import Commit
from firth._api._models import SavedModel, open_model
from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.contexts.pairs._members import Pair
from firth.relations._evidence import PairEvidence
from firth.relations._rows import ClassifiedPair
from firth.relations._spelling import spelling_rows
from firth.relations._vectors import member_vectors, trust

KIND = "relations"
MAX_EXAMPLES = 200_000

_NETWORKS = 5
_HIDDEN_UNITS = 256
_PENALTY = 0.01
_BATCH = 128
_EPOCHS = 4
# Few examples get more epochs, so as to take at least this many steps.
_LEAST_STEPS = 100
_COMMONEST_PATTERNS = 250
# Changes of spelling are hashed into this many features.
_SPELLING_COLUMNS = 61
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class RelationClassifier:
    """A trained model, which keeps its `examples` so that it can be trained again after the store has changed.

    `classes` has each example's number among the `labels`, and `networks` has the weights.
    """

    evidence: PairEvidence
    examples: list[Pair]
    classes: Array
    labels: list[str]
    networks: Mapping[str, Indexable]

    @classmethod
    def trained(cls, evidence: PairEvidence, examples: Sequence[Pair], labels: Sequence[str]) -> "RelationClassifier":
        """Train on these examples, each with its label. Those with unknown words are left out, with a note."""
        if len(examples) > MAX_EXAMPLES:
            raise InputError(f"That is {len(examples):,} examples, and the limit is {MAX_EXAMPLES:,}.")
        if len(set(labels)) < 2:
            raise InputError("Give examples of at least two labels.")
        inputs, known = _features(evidence, examples)
        names, classes = np.unique(np.array(labels, object), return_inverse=True)
        lacking = sorted(set(names) - set(names[classes[known]]))
        if lacking:
            raise InputError(f"No example of {lacking[0]!r} has words that the store knows.")
        if not known.all():
            first = ":".join(examples[int(np.argmin(known))])
            note(f"Left out {(~known).sum():,} of the {len(known):,} examples for unknown words, such as {first}.")
        return cls(evidence, list(examples), classes, names.tolist(), _fit_networks(inputs[known], classes[known]))

    def packed(self) -> SavedModel:
        """Return the model as a store keeps it."""
        members = Strings.of(member for pair in self.examples for member in pair)
        arrays = {"classes": self.classes, **prefixed("examples", members.arrays), **prefixed("fitted", self.networks)}
        return SavedModel(KIND, self.evidence.space_name, self.labels, arrays, {"basis": _fingerprint(self.evidence)})

    @classmethod
    def opened(cls, commit: Commit, name: str) -> "RelationClassifier":
        """Open a saved model. If its documents or its space have changed, it is trained again, and that is cached."""
        saved = open_model(commit, name, KIND)
        if saved.space is None or saved.space not in commit.spaces:
            raise InputError(f"The model {name} needs the space {saved.space}. Build it, or train again.")
        evidence = PairEvidence.of(commit, saved.space)
        members = list(Strings(under("examples", saved.arrays)))
        examples = list(zip(members[::2], members[1::2], strict=True))
        classes = saved.arrays["classes"][:]

        def train_again() -> Mapping[str, Indexable]:
            note("The store has changed, so the classifier is trained again from its examples.")
            return cls.trained(evidence, examples, [saved.labels[number] for number in classes.tolist()]).networks

        networks: Mapping[str, Indexable] = under("fitted", saved.arrays)
        if saved.details["basis"] != _fingerprint(evidence):
            networks = evidence.index.cached((saved.checksum, _fingerprint(evidence)), train_again)
        return cls(evidence, examples, classes, saved.labels, networks)

    def classified(self, pairs: Sequence[Pair]) -> Iterator[ClassifiedPair]:
        """Yield each pair's likeliest label, or why it has none."""
        for batch in slices(len(pairs), _PAIRS_AT_ONCE):
            inputs, known = _features(self.evidence, pairs[batch])
            for pair, is_known, chances in zip(pairs[batch], known, _probabilities(self.networks, inputs), strict=True):
                if is_known:
                    yield ClassifiedPair(":".join(pair), self.labels[chances.argmax()], float(chances.max()), "ok")
                else:
                    yield ClassifiedPair(":".join(pair), None, None, self.evidence.why_unknown(pair))


def _fingerprint(evidence: PairEvidence) -> str:
    """Return what tells these documents and this space from any others."""
    return f"{evidence.index.fingerprint} {evidence.words.fingerprint}"


def _features(evidence: PairEvidence, pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """Return a row of features for each pair, and which pairs are known. The factors put the blocks on one scale."""
    first, second, have_vectors = member_vectors(evidence.words, pairs)
    seen = evidence.background.seen(pairs)
    spelling = spelling_rows(pairs, evidence.index.language).tocoo()
    changes = np.zeros((len(pairs), _SPELLING_COLUMNS), np.float32)
    changes[spelling.row, spelling.col % _SPELLING_COLUMNS] = spelling.data
    member_rows = evidence.words.rows([member for pair in pairs for member in pair]).reshape(-1, 2)
    member_frequencies = evidence.space.model.rows.frequencies[:][member_rows] * (member_rows >= 0)
    frequencies = np.column_stack([member_frequencies, seen.search.frequencies])
    # The patterns' columns are there twice: for X before Y, and then for Y before X.
    pattern_count = seen.weights.shape[1] // 2
    commonest = np.arange(min(pattern_count, _COMMONEST_PATTERNS))
    blocks = [
        first,
        second,
        8 * first * second,
        np.abs(first - second) / 2,
        (first * second).sum(axis=1, keepdims=True),
        np.log1p(frequencies) / 10,
        changes,
        evidence.background.expected(first, second),
        seen.latent * trust(seen) / 2,
        seen.weights[:, np.append(commonest, commonest + pattern_count)].toarray() * trust(seen),
    ]
    return np.hstack(blocks, dtype=np.float32) * 3, have_vectors | changes.any(axis=1)


def _fit_networks(inputs: Array, classes: Array) -> dict[str, Indexable]:
    """Train networks of one hidden layer from several seeds. Return the inputs' `centre`, and each one's weights."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    centre = inputs.mean(axis=0)
    inputs = inputs - centre
    batch = min(_BATCH, len(inputs))
    epochs = max(_EPOCHS, _LEAST_STEPS * batch // len(inputs))
    arrays: dict[str, Indexable] = {"centre": centre}
    with stage("Training", _NETWORKS) as advance, serial_blas(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for seed in range(_NETWORKS):
            network = MLPClassifier(
                (_HIDDEN_UNITS,), alpha=_PENALTY, batch_size=batch, max_iter=epochs, random_state=seed
            )
            network.fit(inputs, classes)
            inner, outer = network.coefs_
            inner_bias, outer_bias = network.intercepts_
            weights = {"inner": inner, "outer": outer, "inner_bias": inner_bias, "outer_bias": outer_bias}
            arrays |= prefixed(str(seed), weights)
            advance(1)
    return arrays


def _probabilities(networks: Mapping[str, Indexable], inputs: Array) -> Array:
    """Return the networks' mean probability of each label, with a row for each row of inputs."""
    from scipy.special import softmax

    inputs = inputs.astype(np.float64) - networks["centre"][:]
    votes = []
    for seed in range(_NETWORKS):
        weights = {name: array[:] for name, array in under(str(seed), networks).items()}
        hidden = (inputs @ weights["inner"] + weights["inner_bias"]).clip(0)
        logits = hidden @ weights["outer"] + weights["outer_bias"]
        if logits.shape[1] == 1:  # For two labels, scikit-learn keeps only the log odds of the second.
            logits = np.hstack([np.zeros_like(logits), logits])
        votes.append(softmax(logits, axis=1))
    mean: Array = np.mean(votes, axis=0)
    return mean
