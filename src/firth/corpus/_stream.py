"""The corpus as one sequence of terms, ready to count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._arrays import Array, Numbering
from firth.corpus import _phrases
from firth.corpus._lexicon import Lexicon
from firth.corpus._phrases import SWALLOWED, Vocabulary
from firth.corpus._postings import renumber, tally
from firth.text._characters import is_unspaced
from firth.text._fold import each, fold
from firth.text._scan import SPACE, TIGHT
from firth.text._terms import default_min_count, language_stop_words
from firth.text._tokens import carry_breaks

# Two characters make a word far more readily than two words make a longer one.
_CHARACTER_THRESHOLDS = (0.25, 0.35, 0.5)
_FUNCTION_WORD_SHARE = 0.002


@dataclass
class TermStream:
    """Terms are numbered from the commonest down, ties by label. All rarer ones share the next number."""

    ids: Array
    breaks: Array
    labels: list[str]
    keys: list[str]
    frequencies: Array
    min_count: int


def term_stream(lexicon: Lexicon, also_join: Sequence[str] = ()) -> TermStream:
    terms = lexicon.terms
    ids, breaks, vocabulary = _single_tokens(lexicon)
    stopped = _stopped(lexicon)
    unjoined, single_terms = ids[stopped], len(vocabulary)
    min_count = terms.min_count or default_min_count(len(ids))
    listed = [*also_join, *(() if isinstance(terms.phrases, bool) else terms.phrases)]
    _phrases.join_listed(ids, breaks, vocabulary, _as_terms(listed, lexicon, vocabulary))
    _join_characters(ids, breaks, vocabulary, terms.characters)
    if terms.phrases is True:
        _join_words(ids, breaks, vocabulary, lexicon, max(min_count, 2))
    if lexicon.stop_words:
        ids[stopped[ids[stopped] == unjoined]] = SWALLOWED
        joined = range(single_terms, len(vocabulary))
        ids[np.isin(ids, [term for term in joined if vocabulary.keys[term] in lexicon.stop_words])] = SWALLOWED
        kept = np.flatnonzero(ids != SWALLOWED)
        ids, breaks = ids[kept], carry_breaks(breaks, kept)
    elif not (present := ids != SWALLOWED).all():
        ids, breaks = ids[present], breaks[present]

    frequencies = tally(ids, len(vocabulary))
    by_label = np.array(sorted(np.flatnonzero(frequencies >= min_count), key=vocabulary.labels.__getitem__), int)
    order = by_label[np.argsort(-frequencies[by_label], kind="stable")]
    numbers = np.full(len(vocabulary), len(order), np.int32)
    numbers[order] = np.arange(len(order))
    renumber(ids, numbers)
    labels, keys = ([names[term] for term in order.tolist()] for names in (vocabulary.labels, vocabulary.keys))
    return TermStream(ids, breaks, labels, keys, frequencies[order], min_count)


def _single_tokens(lexicon: Lexicon) -> tuple[Array, Array, Vocabulary]:
    """Each live token's term and break. A term's label is its commonest spelling."""
    size, units, at = lexicon.index.token_count, Numbering(), 0
    ids, breaks = np.empty(size, np.int32), np.empty(size, np.uint8)
    for segment in lexicon.index.segments:
        layer, part = lexicon.units(segment), slice(at, at := at + segment.token_count)
        ids[part], breaks[part] = segment.of_live_tokens(layer.ids), segment.of_live_tokens(segment.breaks[:])
        renumber(ids[part], units.number(layer.values))
    spellings, counts = list(units), tally(ids, len(units))
    numbers = Numbering()
    term_of = numbers.number(lexicon.map.keys(spellings))
    renumber(ids, term_of)
    highest = np.zeros(len(numbers), np.int64)
    np.maximum.at(highest, term_of, counts)
    commonest = [""] * len(numbers)
    best = np.flatnonzero(counts == highest[term_of])
    for unit, term in zip(best.tolist(), term_of[best].tolist(), strict=True):
        if spellings[unit] > commonest[term]:
            commonest[term] = spellings[unit]
    return ids, breaks, Vocabulary(numbers, lexicon.map.tidied(commonest))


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
    is_character = np.array([not key.isascii() and is_unspaced(key[0]) for key in vocabulary.keys], bool)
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
    keys = each(fold, [vocabulary.keys[term] for term in common], language)
    eligible[common] &= np.array([key not in listed for key in keys], bool)
    places, linked = _chain(ids, breaks, eligible, SPACE)
    _phrases.join_associated(ids, places, linked, vocabulary, [lexicon.terms.phrase_threshold] * 2, least)
