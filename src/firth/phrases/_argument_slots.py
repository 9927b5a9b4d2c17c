"""How well a noun fits a verb, learned from attested clauses against corrupted ones.

A corrupted clause has a noun drawn at random from those that fill that slot of any verb. The evidence is how much more
thickly the verb's fillers lie around the noun than such random ones do. Logistic regression turns that into a
probability, which is the noun's *fit*. In training, a clause is no evidence for itself.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import repeatably
from firth._runtime._tasks import slices
from firth.phrases._verbs import Verbs, VerbUses

# The fit where nothing is known.
NO_EVIDENCE = 0.5

# The kernel is exp(sharpness × cosine).
_SHARPNESS = 6
# The filler that is quoted for a noun is chosen by a sharper one, so that it is near rather than merely common.
_QUOTING_SHARPNESS = 3 * _SHARPNESS
# No filler is nearer than this, so that a noun's uses do not drown those of its like.
_GREATEST_COSINE = 0.8
_MOST_FILLERS = 1000
_RANDOM_NOUNS = 2000
# A filler weighs its count to the first power, and a random noun is drawn by its count to the second.
_FILLER_DAMPING = 0.7
_RANDOM_DAMPING = 0.6
# A verb is taken to have had this many random fillers too.
_DOUBT = 5
_TRAINING_VERBS = 300
# Each verb in training gives so many attested clauses, and as many corrupted ones.
_EXAMPLES = 10

_NOUNS_IN_A_BATCH = 2000
_REMEMBERED_VERBS = 256
_REMEMBERED_FITS = 1 << 16


class _SlotFillers(NamedTuple):
    """The commonest nouns in one slot of one verb: their rows in the space, their counts, and their unit vectors."""

    rows: Array
    counts: Array
    vectors: Array


class ArgumentSlot:
    """The subject or the object of any verb, and how well nouns fit there."""

    def __init__(self, verbs: Verbs, slot: int) -> None:
        self._verbs = verbs
        self._slot = slot
        self._words = verbs.text.words
        self._fillers_of = lru_cache(_REMEMBERED_VERBS)(lambda verb: self._fillers_in(verbs.uses(verb)))
        self.fit = lru_cache(_REMEMBERED_FITS)(self._fit)

    @cached_property
    def _learned(self) -> dict[str, Array]:
        return self._verbs.index.cached(("plausibility", self._slot, self._words.fingerprint), self._learn)

    @cached_property
    def _random_vectors(self) -> Array:
        return self._words.units(self._learned["random"])

    @property
    def filler_counts(self) -> Array:
        """How often each row of the space fills this slot of any verb."""
        return self._learned["counts"]

    def _fit(self, verb: str, noun: str) -> float:
        """Return one noun's fit."""
        return float(self.fits(verb, self._words.vectors([noun]))[0])

    def fits(self, verb: str, nouns: Array) -> Array:
        """Return, for each unit row of `nouns`, the probability that its clause is attested and not corrupted."""
        fillers = self._fillers_of(verb)
        if not len(fillers.rows):
            return np.full(len(nouns), NO_EVIDENCE)
        log_ratios = [
            _log_density_ratios(nouns[batch], fillers.vectors, fillers.counts, self._random_vectors)
            for batch in slices(len(nouns), _NOUNS_IN_A_BATCH)
        ]
        odds = np.exp(np.polyval(self._learned["line"], np.concatenate(log_ratios)))
        return np.where(nouns.any(axis=1), odds / (1 + odds), NO_EVIDENCE)

    def nearest_filler(self, verb: str, noun: Array) -> int:
        """Return the row of the verb's filler that says most for the noun with this vector."""
        fillers = self._fillers_of(verb)
        support = np.log(fillers.counts) + _QUOTING_SHARPNESS * (fillers.vectors @ noun)
        return int(fillers.rows[np.argmax(support)])

    def _fillers_in(self, uses: VerbUses) -> _SlotFillers:
        rows, counts = uses.fillers(self._slot)
        kept = np.argsort(-counts, kind="stable")[:_MOST_FILLERS]
        return _SlotFillers(rows[kept], counts[kept], self._words.units(rows[kept]))

    def _learn(self) -> dict[str, Array]:
        """Return each row's `counts` in this slot, the rows of the `random` nouns, and the `line` of the log odds."""
        totals = np.zeros(len(self._words.space), np.int64)
        for uses in self._verbs.all_uses():
            rows, counts = uses.fillers(self._slot)
            totals[rows] += counts
        random = np.random.default_rng(0)
        random_rows = _draw(random, totals**_RANDOM_DAMPING, _RANDOM_NOUNS)
        line = _log_odds_line(self._training_examples(random, random_rows))
        return {"counts": totals, "random": random_rows, "line": line}

    def _training_examples(self, random: np.random.Generator, random_rows: Array) -> Array:
        """Return the log ratios of some clauses: for each of many verbs, `_EXAMPLES` attested and then corrupted."""
        table = self._verbs.table
        random_vectors = self._words.units(random_rows)
        use_counts = np.diff(table["offsets"])
        families = table["families"][_draw(random, np.sqrt(use_counts), _TRAINING_VERBS)]
        examples = [np.empty(0)]
        with stage("Learning what is plausible", len(families)) as advance:
            for family in families.tolist():
                rows, counts, vectors = self._fillers_in(self._verbs.uses_of_family(family))
                if len(rows):
                    attested = _draw(random, counts**_FILLER_DAMPING, _EXAMPLES)
                    corrupted = self._words.units(random.choice(random_rows, _EXAMPLES))
                    # A row for each attested clause, which leaves that clause out.
                    other_counts = counts - (attested[:, None] == np.arange(len(rows)))
                    examples.append(_log_density_ratios(vectors[attested], vectors, other_counts, random_vectors))
                    examples.append(_log_density_ratios(corrupted, vectors, counts, random_vectors))
                advance(1)
        return np.concatenate(examples)


def _log_odds_line(examples: Array) -> Array:
    """Return the slope and intercept that turn the training examples' log ratios into log odds of being attested."""
    from sklearn.linear_model import LogisticRegression

    unchanged = np.array([1.0, 0.0])
    if not len(examples):
        return unchanged
    is_attested = np.arange(len(examples)) // _EXAMPLES % 2 == 0
    with repeatably():
        fitted = LogisticRegression().fit(examples[:, None], is_attested)
    slope = fitted.coef_.item()
    # In a small text, a clause without itself can look worse than a corrupted one.
    return np.array([slope, fitted.intercept_.item()]) if slope > 1 else unchanged


def _draw(random: np.random.Generator, weights: Array, size: int) -> Array:
    """Return `size` places drawn with replacement in proportion to their weights, or none if all weights are 0."""
    if not weights.any():
        return np.empty(0, np.int64)
    return random.choice(len(weights), size, p=weights / weights.sum())


def _kernel(nouns: Array, others: Array) -> Array:
    nearness: Array = np.exp(_SHARPNESS * np.minimum(nouns @ others.T, _GREATEST_COSINE))
    return nearness


def _log_density_ratios(nouns: Array, fillers: Array, counts: Array, random_nouns: Array) -> Array:
    """Return the log of the fillers' density at each noun over that of the random nouns. All three are unit rows.

    `counts` has a number for each filler, or a row of such numbers for each noun.
    """
    weights = counts**_FILLER_DAMPING
    random_density = _kernel(nouns, random_nouns).mean(axis=1)
    filler_density = (_kernel(nouns, fillers) * weights).sum(axis=1)
    ratios: Array = np.log((filler_density / random_density + _DOUBT) / (weights.sum(axis=-1) + _DOUBT))
    return ratios
