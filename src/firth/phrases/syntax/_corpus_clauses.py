"""The verbs of a whole segment of the corpus, with their subjects and objects."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, ratio
from firth.contexts._parse import graph_of
from firth.corpus._segment import Segment
from firth.phrases.syntax._word_classes import ADJ, ADV, NOUN, PASSIVE, VERB, EnglishForms, WordClasses
from firth.text import _english
from firth.text._scan import PUNCTUATION
from firth.text._tokens import Layer

_LONGEST_NOUN_PHRASE = 5
_MOST_AUXILIARIES = 3

# In plain text, a form is taken for one of a class if that has more than this share of its uses.
_NOUN_SHARE = 0.3
_NOUN_OR_ADJECTIVE_SHARE = 0.4
_ADVERB_SHARE = 0.5
_VERB_SHARE = 0.5
# A verb needs less after *to* or an auxiliary, and less again after a word such as *they* or before an article.
_VERB_SHARE_AFTER_AUXILIARY = 0.2
_LEAST_VERB_SHARE = 0.03


@dataclass(frozen=True)
class ClausePositions:
    """Positions in a segment, with one entry in each array for a verb.

    An argument that is missing, or is no noun, is -1. A passive's subject counts as its object.
    """

    subjects: Array
    verbs: Array
    objects: Array


def has_parses(segment: Segment) -> bool:
    """Return whether the segment's tokens have heads and relations."""
    return "dep" in segment.layer_names and "heads" in segment.arrays


def parsed_clauses(segment: Segment) -> ClausePositions:
    """Return the clauses that the segment's parses give."""
    tokens = segment.tokens[:]
    words = Layer(list(segment.keys), tokens)
    graph = graph_of(segment.arrays["heads"][:], segment.layer("dep"), words, np.arange(len(tokens)), raw=False)
    verbs = np.flatnonzero(_is_tagged(segment, "VERB"))
    is_noun = _is_tagged(segment, "NOUN", "PROPN")
    verb_numbers, linked_words, links = graph.follow(verbs)

    def nouns_linked_by(relation: str) -> Array:
        is_argument = (np.array(graph.link_names, str) == relation)[links] & is_noun[linked_words]
        nouns = np.full(len(verbs), -1)
        nouns[verb_numbers[is_argument]] = linked_words[is_argument]
        return nouns

    return ClausePositions(nouns_linked_by("nsubj"), verbs, nouns_linked_by("obj"))


def _is_tagged(segment: Segment, *tags: str) -> Array:
    """Return whether each token has any of these tags. In a segment with no tags, every token passes."""
    if "pos" not in segment.layer_names:
        return np.ones(len(segment.tokens), bool)
    layer = segment.layer("pos")
    is_tagged: Array = np.isin(layer.values, tags)[layer.ids]
    return is_tagged


def guessed_clauses(segment: Segment, classes: WordClasses) -> ClausePositions:
    """Return the clauses of plain English text.

    A subject is the noun just before a verb and its auxiliaries. An object is the last noun of the phrase after it.
    """
    guesser = _ClauseGuesser(segment, classes)
    verbs = guesser.verbs()
    nouns_before, follows_be = guesser.nouns_before(verbs)
    nouns_after = guesser.nouns_after(verbs)

    is_participle = guesser.is_participle(verbs)
    has_agent = is_participle & guesser.precedes(verbs, guesser.forms.among(["by"]))
    agents = np.full(len(verbs), -1)
    agents[has_agent] = guesser.nouns_after(verbs[has_agent] + 1)

    is_passive = has_agent | (is_participle & follows_be)
    subjects = np.where(is_passive, agents, nouns_before)
    objects = np.where(is_passive, nouns_before, nouns_after)
    return ClausePositions(subjects, verbs, objects)


class _ClauseGuesser:
    """Looks at the neighbours of many positions in a segment at once. Each `is_…` array has a flag for a form."""

    def __init__(self, segment: Segment, classes: WordClasses) -> None:
        forms = EnglishForms(segment)
        uses = classes.uses(forms.terms)[:, :PASSIVE]
        self.forms = forms
        self.tokens = segment.tokens[:]
        self.shares = ratio(uses, uses.sum(axis=1, keepdims=True))
        self.is_open = ~forms.among(_english.CLOSED_CLASS_TAGS)
        self.is_noun = self.is_open & (self.shares[:, NOUN] > _NOUN_SHARE)
        self.is_nominal = self.is_open & (self.shares[:, NOUN] + self.shares[:, ADJ] > _NOUN_OR_ADJECTIVE_SHARE)
        self.is_determiner = forms.tagged("DET", "NUM") & ~forms.tagged("REL")
        # For each token, and for one past the last, whether it follows another with no punctuation between.
        self.joined = np.append(segment.breaks[:] < PUNCTUATION, False)

    def follows(self, positions: Array, is_wanted: Array) -> Array:
        """Return whether the token at each position comes straight after one of the wanted forms."""
        follows: Array = self.joined[positions] & is_wanted[self.tokens[positions - 1]]
        return follows

    def precedes(self, positions: Array, is_wanted: Array) -> Array:
        """Return whether the token at each position comes straight before one of the wanted forms."""
        precedes: Array = self.joined[positions + 1] & is_wanted[self.tokens.take(positions + 1, mode="clip")]
        return precedes

    def verbs(self) -> Array:
        """Return the positions of the tokens that are probably verbs."""
        forms = self.forms
        can_be_verb = self.is_open & (self.shares[:, VERB] > _LEAST_VERB_SHARE)
        candidates = np.flatnonzero(can_be_verb[self.tokens])
        shares = self.shares[self.tokens[candidates], VERB]
        is_verb = shares > _VERB_SHARE
        is_verb |= self.follows(candidates, forms.among(_english.OPENERS))
        is_verb |= self.precedes(candidates, forms.among(_english.ARTICLES))
        is_verb |= self.follows(candidates, forms.tagged("TO", "AUX")) & (shares > _VERB_SHARE_AFTER_AUXILIARY)
        is_verb &= ~self.follows(candidates, self.is_determiner | forms.among(["of"]))
        verbs: Array = candidates[is_verb]
        return verbs

    def nouns_before(self, verbs: Array) -> tuple[Array, Array]:
        """Return the position of the noun before each verb's auxiliaries, or -1; and whether *be* is among those."""
        is_be = self.forms.among(_english.BE)
        is_auxiliary = self.forms.tagged("AUX", "ADV", "REL") | (self.shares[:, ADV] > _ADVERB_SHARE)
        starts = verbs.copy()
        follows_be = np.zeros(len(verbs), bool)
        for _ in range(_MOST_AUXILIARIES):
            follows_be |= self.follows(starts, is_be)
            starts -= self.follows(starts, is_auxiliary)
        return np.where(self.follows(starts, self.is_noun), starts - 1, -1), follows_be

    def nouns_after(self, positions: Array) -> Array:
        """Return the position of the last noun in the noun phrase after each of these, or -1."""
        ends = positions + self.precedes(positions, self.is_determiner)
        nouns = np.full(len(positions), -1)
        growing = np.arange(len(positions))
        for _ in range(_LONGEST_NOUN_PHRASE):
            growing = growing[self.precedes(ends[growing], self.is_nominal)]
            ends[growing] += 1
            ending_in_noun = growing[self.is_noun[self.tokens[ends[growing]]]]
            nouns[ending_in_noun] = ends[ending_in_noun]
        return nouns

    def is_participle(self, positions: Array) -> Array:
        """Return whether the token at each position is spelled as a past participle."""
        distinct_forms, form_numbers = np.unique(self.tokens[positions], return_inverse=True)
        keys = self.forms.segment.keys.reordered(distinct_forms)
        return np.array([_english.is_participle(key) for key in keys], bool)[form_numbers]
