"""How well a noun fits a verb, learned from attested clauses against corrupted ones.

A corrupted clause has a noun drawn at random from those that fill that slot of any verb. The evidence is how much more
thickly the verb's own fillers lie around the noun than such random ones do.
Logistic regression turns that into a probability. In training, a clause is no evidence for itself.
"""

from functools import cached_property, lru_cache

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import repeatably
from firth._runtime._tasks import slices
from firth.phrases._verbs import OBJECT, SUBJECT, Uses, Verbs

# The kernel is exp(sharpness × cosine).
_SHARPNESS = 6
# No filler is nearer than this, so that a noun's own uses do not drown those of its like.
_NEAREST = 0.8
_MOST_FILLERS = 1000
_RANDOM_NOUNS = 2000
_DAMPING = 0.7
_RANDOM_DAMPING = 0.6
# A verb is taken to have had this many random fillers too.
_DOUBT = 5
_TRAINING_VERBS, _EXAMPLES = 300, 10


class ArgumentSlot:
    """The subject or the object of any verb."""

    def __init__(self, verbs: Verbs, slot: int) -> None:
        self.verbs, self.slot, self.words = verbs, slot, verbs.text.words
        self._own = lru_cache(256)(lambda verb: self._fillers(verbs.uses(verb)))
        self.fit = lru_cache(1 << 16)(lambda verb, noun: float(self.fits(verb, self.words.vectors([noun]))[0]))

    @cached_property
    def _learned(self) -> dict[str, Array]:
        return self.verbs.index.cached(("plausibility", self.slot, self.words.basis), self._learn)

    @cached_property
    def _random(self) -> Array:
        return self.words.units(self._learned["random"])

    @property
    def nouns(self) -> Array:
        """How often each row fills this slot."""
        return self._learned["counts"]

    def fits(self, verb: str, nouns: Array) -> Array:
        """For each vector, the probability that the clause is attested and not corrupted. With no evidence, a half."""
        rows, counts, vectors = self._own(verb)
        if not len(rows):
            return np.full(len(nouns), 0.5)
        parts = [_evidence(nouns[part], vectors, counts, self._random) for part in slices(len(nouns), 2000)]
        odds = np.exp(np.polyval(self._learned["line"], np.concatenate(parts)))
        return np.where(nouns.any(axis=1), odds / (1 + odds), 0.5)

    def nearest(self, verb: str, noun: Array) -> int:
        """The row of the verb's filler that says most for the noun."""
        rows, counts, vectors = self._own(verb)
        return int(rows[np.argmax(np.log(counts) + 3 * _SHARPNESS * (vectors @ noun))])

    def _fillers(self, uses: Uses) -> tuple[Array, Array, Array]:
        rows, counts = uses.fillers(self.slot)
        kept = np.argsort(-counts, kind="stable")[:_MOST_FILLERS]
        return rows[kept], counts[kept], self.words.units(rows[kept])

    def _learn(self) -> dict[str, Array]:
        from sklearn.linear_model import LogisticRegression

        totals, table, random = np.zeros(len(self.words.space), np.int64), self.verbs.table, np.random.default_rng(0)
        for uses in self.verbs.all_uses():
            rows, counts = uses.fillers(self.slot)
            totals[rows] += counts
        drawn = _drawn(random, totals**_RANDOM_DAMPING, _RANDOM_NOUNS)
        background, examples = self.words.units(drawn), [np.empty(0)]
        chosen = _drawn(random, np.sqrt(np.diff(table["offsets"])), _TRAINING_VERBS)
        with stage("Learning what is plausible", len(chosen)) as advance:
            for family in table["families"][chosen].tolist():
                rows, counts, vectors = self._fillers(self.verbs.of_family(family))
                if len(rows):
                    attested, corrupted = _drawn(random, counts**_DAMPING, _EXAMPLES), random.choice(drawn, _EXAMPLES)
                    others = counts - (attested[:, None] == np.arange(len(rows)))
                    examples.append(_evidence(vectors[attested], vectors, others, background))
                    examples.append(_evidence(self.words.units(corrupted), vectors, counts, background))
                advance(1)
        ratios, line = np.concatenate(examples), np.array([1.0, 0.0])
        if len(ratios):
            with repeatably():
                fitted = LogisticRegression().fit(ratios[:, None], np.arange(len(ratios)) // _EXAMPLES % 2 == 0)
            # In a small text, a clause without itself can look worse than a corrupted one.
            line = np.array([fitted.coef_.item(), fitted.intercept_.item()]) if fitted.coef_.item() > 1 else line
        return {"counts": totals, "random": drawn, "line": line}


def slots_of(verbs: Verbs) -> dict[int, ArgumentSlot]:
    return {slot: ArgumentSlot(verbs, slot) for slot in (SUBJECT, OBJECT)}


def _drawn(random: np.random.Generator, weights: Array, size: int) -> Array:
    return random.choice(len(weights), size, p=weights / weights.sum()) if weights.any() else np.empty(0, np.int64)


def _nearness(nouns: Array, others: Array) -> Array:
    kernel: Array = np.exp(_SHARPNESS * np.minimum(nouns @ others.T, _NEAREST))
    return kernel


def _evidence(nouns: Array, fillers: Array, counts: Array, background: Array) -> Array:
    """The log of the ratio of the two densities at each noun."""
    weights, usual = counts**_DAMPING, _nearness(nouns, background).mean(axis=1)
    own = (_nearness(nouns, fillers) * weights).sum(axis=1)
    ratios: Array = np.log((own / usual + _DOUBT) / (weights.sum(axis=-1) + _DOUBT))
    return ratios
