"""The corpus as one sequence of terms, ready to count."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from firth._arrays import Array
from firth.corpus import _phrases
from firth.corpus._lexicon import Lexicon
from firth.corpus._phrases import SWALLOWED, Vocabulary
from firth.corpus._postings import renumber, tally
from firth.text._characters import is_unspaced
from firth.text._scan import SPACE, TIGHT
from firth.text._terms import default_min_count, language_stop_words
from firth.text._tokens import Layer, carry_breaks

# Two characters make a word far more readily than two words make a longer one.
_CHARACTER_THRESHOLDS = (0.2, 0.6)
_FUNCTION_WORD_SHARE = 0.002
_FIRST_UNSPACED = "\u0e00"
# The key of all rare terms, which no real one can have.
_RARE = "\0"


@dataclass
class TermStream:
    """Terms are numbered from the commonest down, ties by label. All rarer ones share the next number.

    `starts` marks the live tokens that begin a term, unless all do. `stopped` lists the stop words taken out.
    """

    ids: Array
    breaks: Array
    labels: list[str]
    keys: list[str]
    frequencies: Array
    min_count: int
    starts: Array | None
    stopped: Array


def term_stream(lexicon: Lexicon, also_join: Sequence[str] = ()) -> TermStream:
    terms = lexicon.terms
    min_count = terms.min_count or default_min_count(lexicon.index.token_count)
    ids, breaks, vocabulary = _single_tokens(lexicon, min_count)
    stopped = _stopped(lexicon)
    unjoined, single_terms = ids[stopped], len(vocabulary)
    listed = [*also_join, *(() if isinstance(terms.phrases, bool) else terms.phrases)]
    _phrases.join_listed(ids, breaks, vocabulary, _as_terms(listed, lexicon, vocabulary))
    _join_characters(ids, breaks, vocabulary, terms.characters)
    if terms.phrases is True:
        _join_words(ids, breaks, vocabulary, lexicon, max(min_count, 2))
    stopped = stopped[ids[stopped] == unjoined]
    ids[stopped] = SWALLOWED
    if lexicon.stop_words:
        joined = range(single_terms, len(vocabulary))
        ids[np.isin(ids, [term for term in joined if vocabulary.keys[term] in lexicon.stop_words])] = SWALLOWED
    starts = None
    if (ids == SWALLOWED).any():
        starts = ids != SWALLOWED
        ids, breaks = (
            ids[starts],
            carry_breaks(breaks, np.flatnonzero(starts)) if lexicon.stop_words else breaks[starts],
        )

    frequencies = tally(ids, len(vocabulary))
    frequencies[vocabulary.numbers[_RARE]] = 0
    by_label = np.array(sorted(np.flatnonzero(frequencies >= min_count), key=vocabulary.labels.__getitem__), int)
    order = by_label[np.argsort(-frequencies[by_label], kind="stable")]
    numbers = np.full(len(vocabulary), len(order), np.int32)
    numbers[order] = np.arange(len(order))
    renumber(ids, numbers)
    labels, keys = ([names[term] for term in order.tolist()] for names in (vocabulary.labels, vocabulary.keys))
    return TermStream(ids, breaks, labels, keys, frequencies[order], min_count, starts, stopped)


def _single_tokens(lexicon: Lexicon, min_count: int) -> tuple[Array, Array, Vocabulary]:
    """Each live token's term and break. A term's label is its commonest spelling.

    Most terms are too rare to be counted, even within a phrase, and share one number from the start.
    """
    segments = lexicon.index.segments
    units = [lexicon.units(segment) for segment in segments]
    spellings, terms = Layer.of_lists([u.spellings for u in units]), Layer.of_lists([u.keys for u in units])
    counts = np.concatenate([u.counts for u in units])
    is_kept = np.bincount(terms.ids, counts) >= min_count
    is_kept[[term for term, key in enumerate(terms.values) if key >= _FIRST_UNSPACED and len(key) < 5]] = True
    keys = [*compress(terms.values, is_kept.tolist()), _RARE]
    term_of = np.where(is_kept, np.cumsum(is_kept) - 1, len(keys) - 1).astype(np.int32)[terms.ids]

    ids, breaks = np.empty(lexicon.index.token_count, np.int32), np.empty(lexicon.index.token_count, np.uint8)
    token = unit = 0
    for segment, own in zip(segments, units, strict=True):
        part = slice(token, token := token + segment.token_count)
        ids[part], breaks[part] = segment.of_live_tokens(own.ids), segment.of_live_tokens(segment.breaks[:])
        renumber(ids[part], term_of[unit : (unit := unit + len(own.keys))])
    labels = lexicon.map.tidied(_commonest(spellings, counts, term_of, len(keys)))
    return ids, breaks, Vocabulary(keys, labels)


def _commonest(spellings: Layer, counts: Array, term_of: Array, terms: int) -> list[str]:
    totals = np.bincount(spellings.ids, counts)[spellings.ids]
    highest = np.zeros(terms)
    np.maximum.at(highest, term_of, totals)
    best, commonest = totals == highest[term_of], [""] * terms
    for term, spelling in zip(term_of[best].tolist(), spellings.ids[best].tolist(), strict=True):
        commonest[term] = max(commonest[term], spellings.values[spelling])
    return commonest


def _stopped(lexicon: Lexicon) -> Array:
    """Where the stop words stand. They are known by their form, so a stem that one shares stays in."""
    masks = [np.zeros(0, bool)]
    for segment in lexicon.index.segments if lexicon.stop_words else ():
        is_stop = np.array([key in lexicon.stop_words for key in segment.keys], bool)
        masks.append(is_stop[segment.of_live_tokens(segment.tokens[:])])
    return np.flatnonzero(np.concatenate(masks))


def _as_terms(phrases: list[str], lexicon: Lexicon, vocabulary: Vocabulary) -> list[tuple[list[int], list[int]]]:
    readings = [reading for phrase in phrases for reading in lexicon.readings(phrase) if len(reading) > 1]
    return [
        ([vocabulary.numbers[key] for key in keys], [typed_break for _, typed_break in reading])
        for reading in readings
        for keys in lexicon.word_keys([word for word, _ in reading])
        if all(key in vocabulary.numbers for key in keys)
    ]


def _chain(ids: Array, breaks: Array, eligible: Array, widest_break: int) -> tuple[Array, Array]:
    """Where the eligible terms stand, and which of them directly follow another."""
    places = np.flatnonzero(np.append(eligible, False)[ids])
    return places, (np.diff(places, prepend=-2) == 1) & (breaks[places] <= widest_break)


def _join_characters(ids: Array, breaks: Array, vocabulary: Vocabulary, method: str) -> None:
    is_character = np.array([key >= _FIRST_UNSPACED and is_unspaced(key[0]) for key in vocabulary.keys], bool)
    if method == "single" or not is_character.any():
        return
    places, linked = _chain(ids, breaks, is_character, TIGHT)
    if method == "bigrams":
        _phrases.join_bigrams(ids, places, linked, vocabulary)
    else:
        _phrases.join_associated(ids, places, linked, vocabulary, _CHARACTER_THRESHOLDS, least=2)


def _join_words(ids: Array, breaks: Array, vocabulary: Vocabulary, lexicon: Lexicon, least: int) -> None:
    """Numbers and function words stay out. Stop lists hold content words too, so those must be common."""
    language = lexicon.index.language
    listed = set(lexicon.map.keys(language_stop_words(language)))
    frequencies = tally(ids[ids != SWALLOWED], len(vocabulary))
    common = np.flatnonzero(frequencies >= _FUNCTION_WORD_SHARE * len(ids))
    eligible = np.array([key[:1].isalpha() for key in vocabulary.keys], bool) & (frequencies >= least)
    eligible[common] &= np.array([vocabulary.keys[term].lower() not in listed for term in common], bool)
    places, linked = _chain(ids, breaks, eligible, SPACE)
    _phrases.join_associated(ids, places, linked, vocabulary, [lexicon.terms.phrase_threshold] * 2, least)
