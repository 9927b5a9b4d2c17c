"""The corpus as one sequence of terms, ready to count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._runtime._budget import require
from firth._runtime._scratch import allocate
from firth._runtime._tasks import slices
from firth.corpus import _phrases
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._phrases import SWALLOWED, Vocabulary
from firth.corpus._postings import places_of, renumber, tally
from firth.corpus._vocabulary import FIRST_UNSPACED, RARE, merged
from firth.text._characters import is_unspaced
from firth.text._scan import SPACE, TIGHT
from firth.text._terms import default_min_count, language_stop_words
from firth.text._tokens import carry_breaks

# Two characters make a word far more readily than two words make a longer one.
_CHARACTER_THRESHOLDS = (0.2, 0.6)
_FUNCTION_WORD_SHARE = 0.002
_AT_ONCE = 1 << 20
# Bytes of memory to work in, for each term and for each token.
_FOR_A_TERM, _FOR_STOP_WORDS, _FOR_JOINING = 500, 16, 60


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


def term_stream(lexicon: CorpusLexicon, also_join: Sequence[str] = ()) -> TermStream:
    terms = lexicon.terms
    min_count = terms.min_count or default_min_count(lexicon.index.token_count)
    if terms.phrases is True or lexicon.stop_words:
        job, each = ("Finding phrases", _FOR_JOINING) if terms.phrases is True else ("A stop list", _FOR_STOP_WORDS)
        require(each * lexicon.index.token_count, job, "do without")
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
    if ids.min(initial=0) == SWALLOWED:
        starts = np.not_equal(ids, SWALLOWED, out=allocate(len(ids), bool))
        ids = _compacted(ids, starts)
        breaks = carry_breaks(breaks, np.flatnonzero(starts)) if lexicon.stop_words else _compacted(breaks, starts)

    frequencies = tally(ids, len(vocabulary))
    frequencies[vocabulary.numbers[RARE]] = 0
    by_label = np.array(sorted(np.flatnonzero(frequencies >= min_count), key=vocabulary.labels.__getitem__), int)
    order = by_label[np.argsort(-frequencies[by_label], kind="stable")]
    numbers = np.full(len(vocabulary), len(order), np.int32)
    numbers[order] = np.arange(len(order))
    renumber(ids, numbers)
    labels, keys = ([names[term] for term in order.tolist()] for names in (vocabulary.labels, vocabulary.keys))
    return TermStream(ids, breaks, labels, keys, frequencies[order], min_count, starts, stopped)


def _single_tokens(lexicon: CorpusLexicon, min_count: int) -> tuple[Array, Array, Vocabulary]:
    """Each live token's term and break."""
    vocabulary, terms_of_units = merged(lexicon, min_count)
    require(len(vocabulary) * _FOR_A_TERM, f"A vocabulary of {len(vocabulary):,} words", "a higher --min-count")
    ids, breaks = (allocate(lexicon.index.token_count, kind) for kind in (np.int32, np.uint8))
    token = 0
    for segment, term_of in zip(lexicon.index.segments, terms_of_units, strict=True):
        part = slice(token, token := token + segment.token_count)
        ids[part] = term_of.take(segment.of_live_tokens(lexicon.unit_ids(segment)))
        breaks[part] = segment.of_live_tokens(segment.breaks[:])
        segment.pack.release()
    return ids, breaks, vocabulary


def _compacted(values: Array, is_kept: Array) -> Array:
    """`values[is_kept]`, in place."""
    size = 0
    for part in slices(len(values), _AT_ONCE):
        own = values[part][is_kept[part]]
        values[size : size + len(own)] = own
        size += len(own)
    return values[:size]


def _stopped(lexicon: CorpusLexicon) -> Array:
    """Where the stop words stand. They are known by their form, so a stem that one shares stays in."""
    masks = [np.zeros(0, bool)]
    for segment in lexicon.index.segments if lexicon.stop_words else ():
        is_stop = np.array([key in lexicon.stop_words for key in segment.keys], bool)
        masks.append(is_stop[segment.of_live_tokens(segment.tokens[:])])
    return np.flatnonzero(np.concatenate(masks))


def _as_terms(phrases: list[str], lexicon: CorpusLexicon, vocabulary: Vocabulary) -> list[tuple[list[int], list[int]]]:
    readings = [reading for phrase in phrases for reading in lexicon.readings(phrase) if len(reading) > 1]
    return [
        ([vocabulary.numbers[key] for key in keys], [typed_break for _, typed_break in reading])
        for reading in readings
        for keys in lexicon.word_keys([word for word, _ in reading])
        if all(key in vocabulary.numbers for key in keys)
    ]


def _chain(ids: Array, breaks: Array, eligible: Array, widest_break: int) -> tuple[Array, Array]:
    """Where the eligible terms stand, and which of them directly follow another."""
    places = places_of(ids, np.append(eligible, False))
    return places, (np.diff(places, prepend=-2) == 1) & (breaks[places] <= widest_break)


def _join_characters(ids: Array, breaks: Array, vocabulary: Vocabulary, method: str) -> None:
    is_character = np.array([key >= FIRST_UNSPACED and is_unspaced(key[0]) for key in vocabulary.keys], bool)
    if method == "single" or not is_character.any():
        return
    characters = int(tally(ids, len(vocabulary))[is_character].sum())
    require(characters * _FOR_JOINING, "Joining characters into words", "--characters single")
    places, linked = _chain(ids, breaks, is_character, TIGHT)
    if method == "bigrams":
        _phrases.join_bigrams(ids, places, linked, vocabulary)
    else:
        _phrases.join_associated(ids, places, linked, vocabulary, _CHARACTER_THRESHOLDS, least=2)


def _join_words(ids: Array, breaks: Array, vocabulary: Vocabulary, lexicon: CorpusLexicon, least: int) -> None:
    """Numbers and function words stay out. Stop lists hold content words too, so those must be common."""
    language = lexicon.index.language
    listed = set(lexicon.map.keys(language_stop_words(language)))
    frequencies = tally(ids, len(vocabulary))
    common = np.flatnonzero(frequencies >= _FUNCTION_WORD_SHARE * len(ids))
    eligible = np.array([key[:1].isalpha() for key in vocabulary.keys], bool) & (frequencies >= least)
    eligible[common] &= np.array([vocabulary.keys[term].lower() not in listed for term in common], bool)
    places, linked = _chain(ids, breaks, eligible, SPACE)
    _phrases.join_associated(ids, places, linked, vocabulary, [lexicon.terms.phrase_threshold] * 2, least)
