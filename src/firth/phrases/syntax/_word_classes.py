"""How often each English word is a noun, a verb, an adjective or an adverb."""

from collections.abc import Collection
from functools import partial

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.corpus._analyser import Analyser, places_in
from firth.corpus._index import Index
from firth.corpus._lexicon import CorpusLexicon, frequency_of
from firth.corpus._segment import Segment
from firth.text import _english
from firth.text._scan import PUNCTUATION
from firth.text._terms import Terms

OPEN_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
# The columns of a table of uses: the open classes, and then the uses after *be* or before *by*.
NOUN, VERB, ADJ, ADV, PASSIVE = range(5)
_COLUMNS = PASSIVE + 1
_COLUMN_OF_TAG = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "ADJ": ADJ, "ADV": ADV}

# The usual shares of the open classes in a word that ends so. The first ending that fits counts.
_SHARES_BY_ENDING = {
    "ly": (0.03, 0.02, 0.1, 0.85),
    "ed": (0.02, 0.83, 0.15, 0),
    "ing": (0.2, 0.65, 0.15, 0),
    **dict.fromkeys(["ous", "ful", "ive", "able", "less", "al", "ic"], (0.2, 0.03, 0.77, 0)),
    "s": (0.7, 0.29, 0.01, 0),
    "": (0.6, 0.23, 0.16, 0.01),
}
# A word's ending counts as this many of its uses.
_ENDING_WEIGHT = 3
# What a use of *barked* or *barking* as a verb counts for *barks*.
_OTHER_FORM_WEIGHT = 0.3
# A participle is often passive if more than this share of its uses as a verb look so.
_PASSIVE_SHARE = 0.06


class EnglishForms:
    """Facts about the distinct forms in a segment of English. `terms`, like each answer, has one entry for a form."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self._analyser = Analyser("en", "word")
        key = "terms", self._analyser.settings
        self.terms = segment.cached(key, lambda: {"": self._analyser.terms_in(segment)})[""]

    def among(self, words: Collection[str]) -> Array:
        """Return whether each form is one of these words."""
        _, is_listed = places_in(np.sort(self._analyser.terms(words)), self.terms)
        return is_listed

    def tagged(self, *tags: str) -> Array:
        """Return whether each form is a function word that can have any of these tags."""
        return self.among(
            [word for word, word_tags in _english.CLOSED_CLASS_TAGS.items() if set(word_tags) & set(tags)]
        )


class WordClasses:
    """The classes of English words in some corpora: by their tags if they have any, or else by the words nearby."""

    def __init__(self, *indexes: Index) -> None:
        self._indexes = indexes
        self._analyser = Analyser("en", "word")

    def uses(self, terms: Array) -> Array:
        """Return counts with a row for each term, and the columns NOUN, VERB, ADJ, ADV and PASSIVE."""
        uses = np.zeros((len(terms), _COLUMNS), np.float32)
        for index in self._indexes:
            table = index.cached(("uses by word class",), partial(_count_uses, index))
            places, is_known = places_in(table["terms"], terms)
            uses[is_known] += table["uses"][places[is_known]]
        return uses

    def shares(self, words: list[str]) -> Array:
        """Return a row for each word, which sums to 1, with a column for each open class."""
        by_ending = np.array([_shares_by_ending(word) for word in words]).reshape(-1, len(OPEN_TAGS))
        uses = self.uses(self._analyser.terms(words))[:, :PASSIVE] + _ENDING_WEIGHT * by_ending
        for row, word in enumerate(words):
            # A text in the past tense has *barked* as a verb, but *barks* only as a noun.
            if word.endswith("s") and len(word) > 3:
                other_uses = self.uses(self._analyser.terms(_other_verb_forms(word)))[:, VERB].sum()
                uses[row, VERB] += min(_OTHER_FORM_WEIGHT * other_uses, _OTHER_FORM_WEIGHT * uses[row].sum())
        return ratio(uses, uses.sum(axis=1, keepdims=True))

    def is_often_passive(self, participle: str) -> bool:
        """Return whether the word often stands after *be* or before *by*. A rare one is taken to."""
        (uses,) = self.uses(self._analyser.terms([participle]))
        return bool(uses[PASSIVE] + 1 > _PASSIVE_SHARE * uses[VERB])

    def are_seen_together(self, words: list[str]) -> bool:
        """Return whether the text has the words in a row more than once."""
        phrase = " ".join(words)
        frequencies = [frequency_of(CorpusLexicon(index, Terms()).find(phrase))[0] for index in self._indexes]
        return sum(frequencies) > 1


def _shares_by_ending(word: str) -> tuple[float, ...]:
    return next(shares for ending, shares in _SHARES_BY_ENDING.items() if word.endswith(ending))


def _other_verb_forms(word: str) -> list[str]:
    """Return the possible forms in -ed and -ing of a word in -s: for *stops*, these include *stopped*."""
    bare = word[:-1]
    altered = word[:-2] if word.endswith("es") else bare + bare[-1]
    return [stem + ending for stem in (bare, altered) for ending in ("ed", "ing")]


def _count_uses(index: Index) -> dict[str, Array]:
    """Return the sorted `terms` that have any uses, and the table of their `uses`."""
    terms = [np.empty(0, np.uint64)]
    counts = [np.empty((0, _COLUMNS))]
    with stage("Finding word classes"):
        for segment_terms, segment_counts in run(_uses_in_segment, index.segments):
            terms.append(segment_terms)
            counts.append(segment_counts)
    distinct, rows = np.unique(np.concatenate(terms), return_inverse=True)
    summed = np.column_stack([np.bincount(rows, column, len(distinct)) for column in np.vstack(counts).T])
    return {"terms": distinct, "uses": summed.astype(np.float32)}


def _uses_in_segment(segment: Segment) -> tuple[Array, Array]:
    """Return the term and the row of uses of each form that has any."""
    forms = EnglishForms(segment)
    uses = _uses_by_company(forms)
    if "pos" in segment.layer_names:
        uses[:, :PASSIVE] = _uses_by_tag(segment)
    is_seen = uses.any(axis=1)
    return forms.terms[is_seen], uses[is_seen]


def _count_forms(segment: Segment, is_counted: Array) -> Array:
    """Return how many live tokens of each form there are among those that `is_counted` marks."""
    positions = segment.live_among(np.flatnonzero(is_counted))
    return np.bincount(segment.tokens[:].take(positions), minlength=len(segment.forms))


def _uses_by_tag(segment: Segment) -> Array:
    tags = segment.layer("pos")
    columns = np.array([_COLUMN_OF_TAG.get(tag, -1) for tag in tags.values])
    return np.column_stack([_count_forms(segment, columns[tags.ids] == column) for column in range(len(OPEN_TAGS))])


# A bit for each kind of function word that tells the class of its neighbour. An opener, such as *they*, precedes verbs.
_ARTICLE = 1
_PREPOSITION = 2
_OPENER = 4
_LINKER = 8
_BE = 16
_BY = 32


def _function_word_bits(forms: EnglishForms) -> Array:
    """Return a byte for each form, with the bits of the kinds that it belongs to."""
    members_by_bit = {
        _ARTICLE: forms.among(_english.ARTICLES),
        _PREPOSITION: forms.tagged("ADP") & ~forms.tagged("TO"),
        _OPENER: forms.among(_english.OPENERS),
        _LINKER: forms.tagged("TO", "CCONJ", "REL", "AUX"),
        _BE: forms.among(_english.BE),
        _BY: forms.among(["by"]),
    }
    bits = np.zeros(len(forms.terms), np.uint8)
    for bit, is_member in members_by_bit.items():
        bits[is_member] |= bit
    return bits


def _uses_by_company(forms: EnglishForms) -> Array:
    """Return each form's row of uses, estimated from the function words beside it.

    *The X of* is a noun, *the X dog* mostly an adjective, and *they X* or *to X the* a verb. Each such pattern catches
    only some of a class's uses, so its count is scaled up.
    """
    segment = forms.segment
    count = partial(_count_forms, segment)
    bits = _function_word_bits(forms).take(segment.tokens[:])
    is_joined = segment.breaks[:] < PUNCTUATION
    # For each token, the bits of its two neighbours, or 0 across punctuation.
    previous = np.roll(bits, 1) * is_joined
    following = np.roll(bits * is_joined, -1)

    verbs = 3 * count((previous & _OPENER > 0) | ((previous & _LINKER > 0) & (following & _ARTICLE > 0)))
    after_be = count(previous & _BE > 0)
    verb_like = np.flatnonzero(verbs + after_be)
    keys = list(segment.keys.reordered(verb_like))
    is_participle = np.array([key.endswith("ing") or _english.is_participle(key) for key in keys], bool)
    verbs[verb_like] += 2 * after_be[verb_like] * is_participle

    after_article = count(previous & _ARTICLE > 0)
    is_nominal = ~forms.among(_english.CLOSED_CLASS_TAGS) & (verbs <= 2 * after_article)
    phrase_goes_on = np.roll(is_nominal.take(segment.tokens[:]) & is_joined, -1)
    heads = count((previous & _ARTICLE > 0) & ~phrase_goes_on)
    nouns = 2 * heads + count((previous & _PREPOSITION > 0) & (following & _ARTICLE == 0) & ~phrase_goes_on)
    adjectives = 2 * np.maximum(after_article - 2 * heads, 0.1 * (after_article - heads))
    passives = count((previous & _BE > 0) | (following & _BY > 0))

    # Adverbs stand where verbs do, as in *they quickly left*, so only their spelling tells them apart.
    has_adverb_ending = np.zeros(len(verbs), bool)
    has_adverb_ending[verb_like] = [key.endswith("ly") and not key.endswith("ply") and len(key) > 4 for key in keys]
    is_adverb = has_adverb_ending & (verbs + after_be > 0.1 * (nouns + adjectives))
    adverbs = np.where(is_adverb, verbs + after_be + 0.8 * adjectives, 0)
    verbs[has_adverb_ending] = 0
    adjectives[adverbs > 0] *= 0.2
    return np.column_stack([nouns, verbs, adjectives, adverbs, passives])
