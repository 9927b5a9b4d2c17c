"""How often each word is a noun, a verb, an adjective or an adverb."""

from collections.abc import Collection
from functools import partial

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.corpus._analyser import Analyser, places_in
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.corpus._segment import Segment
from firth.space._weighting import ratio
from firth.text import _english
from firth.text._scan import PUNCTUATION
from firth.text._terms import Terms

OPEN = ("NOUN", "VERB", "ADJ", "ADV")
NOUN, VERB, ADJ, ADV = range(4)
_BY_ENDING = {
    "ly": (0.03, 0.02, 0.1, 0.85),
    "ed": (0.02, 0.83, 0.15, 0),
    "ing": (0.2, 0.65, 0.15, 0),
    **dict.fromkeys(["ous", "ful", "ive", "able", "less", "al", "ic"], (0.2, 0.03, 0.77, 0)),
    "s": (0.7, 0.29, 0.01, 0),
    "": (0.6, 0.23, 0.16, 0.01),
}
# A word's ending counts as this many of its uses.
_DOUBT = 3
_PASSIVE_SHARE = 0.06


class Forms:
    """Facts about each form in a segment of English."""

    def __init__(self, segment: Segment) -> None:
        self.segment, self._plain = segment, Analyser("en", "word")
        self.terms = segment.cached(("terms", self._plain.settings), lambda: {"": self._plain.terms_in(segment)})[""]

    def among(self, words: Collection[str]) -> Array:
        return places_in(np.sort(self._plain.terms(words)), self.terms)[1]

    def tagged(self, *tags: str) -> Array:
        """The closed-class words that can have any of these tags."""
        return self.among([word for word, own in _english.CLOSED.items() if set(own) & set(tags)])


class Classes:
    """Of English words: from the text's tags where it has some, and else from the function words beside each."""

    def __init__(self, *indexes: Index) -> None:
        self._indexes, self._plain = indexes, Analyser("en", "word")

    def uses(self, terms: Array) -> Array:
        """A column for each open class, and one for uses after *be* or before *by*."""
        uses = np.zeros((len(terms), len(OPEN) + 1), np.float32)
        for index in self._indexes:
            table = index.cached(("uses by word class",), partial(_count, index))
            places, is_known = places_in(table["terms"], terms)
            uses[is_known] += table["uses"][places[is_known]]
        return uses

    def is_often_passive(self, participle: str) -> bool:
        (uses,) = self.uses(self._plain.terms([participle]))
        return bool(uses[-1] + 1 > _PASSIVE_SHARE * uses[VERB])

    def are_seen_together(self, words: list[str]) -> bool:
        """Whether the text has them in a row more than once."""
        found = (CorpusLexicon(index, Terms()).find(" ".join(words)) for index in self._indexes)
        return sum(frequency_of(own)[0] for own in found) > 1

    def shares(self, words: list[str]) -> Array:
        """A row for each word, which sums to 1."""
        usual = [next(own for ending, own in _BY_ENDING.items() if word.endswith(ending)) for word in words]
        uses = self.uses(self._plain.terms(words))[:, :-1] + _DOUBT * np.array(usual).reshape(-1, len(OPEN))
        for at, word in enumerate(words):
            if word.endswith("s") and len(word) > 3:  # A text in the past tense has *barked*, but *barks* as a noun.
                stems = dict.fromkeys([word[:-1], word[:-2] if word.endswith("es") else word[:-1] + word[-2]])
                others = self.uses(self._plain.terms(stem + ending for stem in stems for ending in ("ed", "ing")))
                uses[at, VERB] += min(0.3 * others[:, VERB].sum(), 0.3 * uses[at].sum())
        return ratio(uses, uses.sum(axis=1, keepdims=True))


def _count(index: Index) -> dict[str, Array]:
    def of_segment(segment: Segment) -> tuple[Array, Array]:
        forms = Forms(segment)
        uses = _by_company(forms)
        if "pos" in segment.layer_names:
            uses[:, :-1] = _tagged(segment)
        return forms.terms[is_seen := uses.any(axis=1)], uses[is_seen]

    with stage("Finding word classes"):
        terms, counts = zip(
            (np.empty(0, np.uint64), np.empty((0, len(OPEN) + 1))), *run(of_segment, index.segments), strict=True
        )
    distinct, which = np.unique(np.concatenate(terms), return_inverse=True)
    summed = np.column_stack([np.bincount(which, column, len(distinct)) for column in np.vstack(counts).T])
    return {"terms": distinct, "uses": summed.astype(np.float32)}


def _counted(segment: Segment, is_counted: Array) -> Array:
    positions = segment.live_among(np.flatnonzero(is_counted))
    return np.bincount(segment.tokens[:].take(positions), minlength=len(segment.forms))


def _tagged(segment: Segment) -> Array:
    tags = segment.layer("pos")
    classes = np.array([OPEN.index(tag) if tag in OPEN else NOUN if tag == "PROPN" else -1 for tag in tags.values])
    return np.column_stack([_counted(segment, classes[tags.ids] == kind) for kind in range(len(OPEN))])


def _by_company(forms: Forms) -> Array:
    """*The X of* is a noun, *the X dog* mostly an adjective, and *they X* or *to X the* a verb."""
    segment = forms.segment
    kinds = [
        forms.among(_english.ARTICLES),
        forms.tagged("ADP") & ~forms.tagged("TO"),
        forms.among(_english.OPENERS),
        forms.tagged("TO", "CCONJ", "REL", "AUX"),
        forms.among(_english.BE),
        forms.among(["by"]),
    ]
    article, preposition, opener, linker, be, by = (1 << bit for bit in range(len(kinds)))
    bits = np.packbits(np.column_stack(kinds), axis=1, bitorder="little")[:, 0].take(segment.tokens[:])
    is_joined = segment.breaks[:] < PUNCTUATION
    last, following = np.roll(bits, 1) * is_joined, np.roll(bits * is_joined, -1)

    verbs = 3 * _counted(segment, (last & opener > 0) | ((last & linker > 0) & (following & article > 0)))
    after_be, is_adverb = _counted(segment, last & be > 0), np.zeros(len(verbs), bool)
    seen = np.flatnonzero(verbs + after_be)
    keys = list(segment.keys.reordered(seen))
    verbs[seen] += 2 * after_be[seen] * np.array([k.endswith("ing") or _english.is_participle(k) for k in keys], bool)
    determined = _counted(segment, last & article > 0)
    is_nominal = ~forms.among(_english.CLOSED) & (verbs <= 2 * determined)
    goes_on = np.roll(is_nominal.take(segment.tokens[:]) & is_joined, -1)
    heads = _counted(segment, (last & article > 0) & ~goes_on)
    nouns = 2 * heads + _counted(segment, (last & preposition > 0) & (following & article == 0) & ~goes_on)
    adjectives = 2 * np.maximum(determined - 2 * heads, 0.1 * (determined - heads))
    passives = _counted(segment, (last & be > 0) | (following & by > 0))
    # Adverbs stand where verbs do, in *they quickly left*.
    is_adverb[seen] = [key.endswith("ly") and not key.endswith("ply") and len(key) > 4 for key in keys]
    adverbs = (verbs + after_be + 0.8 * adjectives) * is_adverb * (verbs + after_be > 0.1 * (nouns + adjectives))
    return np.column_stack([nouns, verbs * ~is_adverb, adjectives * np.where(adverbs > 0, 0.2, 1), adverbs, passives])
