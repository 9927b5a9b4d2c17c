"""The corpus's verbs with their subjects and objects."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.contexts._parse import graph_of
from firth.corpus._segment import Segment
from firth.phrases.syntax._classes import ADJ, ADV, NOUN, VERB, Classes, Forms
from firth.space._weighting import ratio
from firth.text import _english
from firth.text._scan import PUNCTUATION
from firth.text._tokens import Layer

_LONGEST_NOUN_PHRASE = 5
_MOST_AUXILIARIES = 3


@dataclass(frozen=True)
class Clauses:
    """Positions in a segment. An argument that is missing, or is no noun, is -1. A passive's subject is an object."""

    subjects: Array
    verbs: Array
    objects: Array


def has_parses(segment: Segment) -> bool:
    return "dep" in segment.layer_names and "heads" in segment.arrays


def parsed_clauses(segment: Segment) -> Clauses:
    tokens, everyone = segment.tokens[:], np.arange(len(segment.tokens))
    words = Layer(list(segment.keys), tokens)
    graph = graph_of(segment.arrays["heads"][:], segment.layer("dep"), words, everyone, raw=False)

    def tagged(*names: str) -> Array:
        if "pos" not in segment.layer_names:
            return np.ones(len(tokens), bool)
        tags = segment.layer("pos")
        found: Array = np.isin(tags.values, names)[tags.ids]
        return found

    verbs, is_noun = np.flatnonzero(tagged("VERB")), tagged("NOUN", "PROPN")
    which, others, links = graph.follow(verbs)
    subjects, objects = np.full((2, len(verbs)), -1)
    for arguments, name in ((subjects, "nsubj"), (objects, "obj")):
        chosen = (np.array(graph.link_names, str) == name)[links] & is_noun[others]
        arguments[which[chosen]] = others[chosen]
    return Clauses(subjects, verbs, objects)


def guessed_clauses(segment: Segment, classes: Classes) -> Clauses:
    """In plain English, the noun just before a verb and its auxiliaries, and the last noun of the phrase after it."""
    forms, tokens = Forms(segment), segment.tokens[:]
    uses = classes.uses(forms.terms)[:, :-1]
    shares, is_open = ratio(uses, uses.sum(axis=1, keepdims=True)), ~forms.among(_english.CLOSED)
    is_noun = is_open & (shares[:, NOUN] > 0.3)
    is_nominal = is_open & (shares[:, NOUN] + shares[:, ADJ] > 0.4)
    is_determiner, is_be = forms.tagged("DET", "NUM") & ~forms.tagged("REL"), forms.among(_english.BE)
    is_auxiliary = forms.tagged("AUX", "ADV", "REL") | (shares[:, ADV] > 0.5)
    is_joined = np.append(segment.breaks[:] < PUNCTUATION, False)

    def before(places: Array, is_chosen: Array) -> Array:
        found: Array = is_joined[places] & is_chosen[tokens[places - 1]]
        return found

    def after(places: Array, is_chosen: Array) -> Array:
        found: Array = is_joined[places + 1] & is_chosen[tokens.take(places + 1, mode="clip")]
        return found

    def phrase_after(places: Array) -> Array:
        ends, heads = places + after(places, is_determiner), np.full(len(places), -1)
        going = np.arange(len(places))
        for _ in range(_LONGEST_NOUN_PHRASE):
            going = going[after(ends[going], is_nominal)]
            ends[going] += 1
            nouns = going[is_noun[tokens[ends[going]]]]
            heads[nouns] = ends[nouns]
        return heads

    verbs = np.flatnonzero((is_open & (shares[:, VERB] > 0.03))[tokens])
    share, openers = shares[tokens[verbs], VERB], forms.among(_english.OPENERS)
    is_marked = before(verbs, openers) | after(verbs, forms.among(_english.ARTICLES))
    is_marked |= before(verbs, forms.tagged("TO", "AUX")) & (share > 0.2)
    verbs = verbs[(is_marked | (share > 0.5)) & ~before(verbs, is_determiner | forms.among(["of"]))]

    starts, follows_be = verbs.copy(), np.zeros(len(verbs), bool)
    for _ in range(_MOST_AUXILIARIES):
        follows_be |= before(starts, is_be)
        starts -= before(starts, is_auxiliary)
    subjects, objects = np.where(before(starts, is_noun), starts - 1, -1), phrase_after(verbs)
    used, which = np.unique(tokens[verbs], return_inverse=True)
    can_be_passive = np.array([_english.is_participle(key) for key in segment.keys.reordered(used)], bool)[which]
    has_agent = can_be_passive & after(verbs, forms.among(["by"]))
    agents, is_passive = np.full(len(verbs), -1), has_agent | (can_be_passive & follows_be)
    agents[has_agent] = phrase_after(verbs[has_agent] + 1)
    return Clauses(np.where(is_passive, agents, subjects), verbs, np.where(is_passive, subjects, objects))
