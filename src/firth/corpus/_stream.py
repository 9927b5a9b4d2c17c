"""The corpus as one sequence of terms, ready to count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._runtime._budget import require
from firth._runtime._scratch import allocate
from firth._runtime._tasks import slices
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._phrases import SWALLOWED, ListedPhrase, join_associated, join_bigrams, join_listed
from firth.corpus._postings import places_of, renumber, tally
from firth.corpus._vocabulary import FIRST_UNSPACED, RARE, Vocabulary, merged_vocabulary
from firth.text._characters import is_unspaced
from firth.text._scan import SPACE, TIGHT
from firth.text._terms import default_min_count, language_stop_words
from firth.text._tokens import carry_breaks

# Two characters make a word far more readily than two words make a longer one.
_CHARACTER_THRESHOLDS = (0.2, 0.6)
# A word of the language's stop list is taken for a function word if it is this share of the text.
_FUNCTION_WORD_SHARE = 0.002
_MOVED_AT_ONCE = 1 << 20
# The memory that the work takes.
_BYTES_PER_TERM = 500
_BYTES_PER_TOKEN_TO_STOP = 16
_BYTES_PER_TOKEN_TO_JOIN = 60


@dataclass
class TermStream:
    """The live text as terms, numbered from the commonest down with ties by label.

    - `ids` and `breaks`: each term of the text in turn, and the break before it. All terms rarer than `min_count`
      share the number `len(labels)`.
    - `labels`, `keys` and `frequencies`: each distinct term's commonest spelling, its key and its count.
    - `starts`: a mask of the live tokens that begin a term, or None if all do.
    - `stopped`: where, among the live tokens, stop words were taken out.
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
    """Return the live text as the lexicon's terms. The phrases in `also_join` become terms too."""
    min_count = lexicon.terms.min_count or default_min_count(lexicon.index.token_count)
    _require_room(lexicon)
    ids, breaks, vocabulary = _single_tokens(lexicon, min_count)

    # Stop words go only after joining, since a phrase may hold one.
    stopped = _stop_word_positions(lexicon)
    terms_before_joining = ids[stopped]
    single_term_count = len(vocabulary)
    _join(ids, breaks, vocabulary, lexicon, also_join, min_count)
    stopped = stopped[ids[stopped] == terms_before_joining]
    ids[stopped] = SWALLOWED
    if lexicon.stop_words:
        joined_terms = range(single_term_count, len(vocabulary))
        joined_stop_words = [term for term in joined_terms if vocabulary.keys[term] in lexicon.stop_words]
        ids[np.isin(ids, joined_stop_words)] = SWALLOWED

    starts = None
    if ids.min(initial=0) == SWALLOWED:
        starts = np.not_equal(ids, SWALLOWED, out=allocate(len(ids), bool))
        ids = _compacted(ids, starts)
        # A stop word may have opened a sentence, and then the next word must.
        breaks = carry_breaks(breaks, np.flatnonzero(starts)) if lexicon.stop_words else _compacted(breaks, starts)

    kept_terms, frequencies = _renumber_by_frequency(ids, vocabulary, min_count)
    return TermStream(
        ids=ids,
        breaks=breaks,
        labels=[vocabulary.labels[term] for term in kept_terms],
        keys=[vocabulary.keys[term] for term in kept_terms],
        frequencies=frequencies,
        min_count=min_count,
        starts=starts,
        stopped=stopped,
    )


def _require_room(lexicon: CorpusLexicon) -> None:
    if lexicon.terms.phrases is True:
        require(_BYTES_PER_TOKEN_TO_JOIN * lexicon.index.token_count, "Finding phrases", "do without")
    elif lexicon.stop_words:
        require(_BYTES_PER_TOKEN_TO_STOP * lexicon.index.token_count, "A stop list", "do without")


def _single_tokens(lexicon: CorpusLexicon, min_count: int) -> tuple[Array, Array, Vocabulary]:
    """Return each live token's term and its break, and the vocabulary of those terms."""
    vocabulary, unit_terms_by_segment = merged_vocabulary(lexicon, min_count)
    require(len(vocabulary) * _BYTES_PER_TERM, f"A vocabulary of {len(vocabulary):,} words", "a higher --min-count")
    ids = allocate(lexicon.index.token_count, np.int32)
    breaks = allocate(lexicon.index.token_count, np.uint8)
    start = 0
    for segment, term_of_unit in zip(lexicon.index.segments, unit_terms_by_segment, strict=True):
        stop = start + segment.token_count
        ids[start:stop] = term_of_unit.take(segment.of_live_tokens(lexicon.unit_ids(segment)))
        breaks[start:stop] = segment.of_live_tokens(segment.breaks[:])
        segment.pack.release()
        start = stop
    return ids, breaks, vocabulary


def _stop_word_positions(lexicon: CorpusLexicon) -> Array:
    """Return where the stop words stand. They are known by their form, so a stem that one shares stays in."""
    masks = [np.zeros(0, bool)]
    if lexicon.stop_words:
        for segment in lexicon.index.segments:
            is_stop_word = np.array([key in lexicon.stop_words for key in segment.keys], bool)
            masks.append(is_stop_word[segment.of_live_tokens(segment.tokens[:])])
    return np.flatnonzero(np.concatenate(masks))


def _join(
    ids: Array, breaks: Array, vocabulary: Vocabulary, lexicon: CorpusLexicon, also_join: Sequence[str], min_count: int
) -> None:
    """Join listed phrases, then characters, and then associated words if the terms ask for that."""
    terms = lexicon.terms
    listed = list(also_join)
    if not isinstance(terms.phrases, bool):
        listed += terms.phrases
    join_listed(ids, breaks, vocabulary, _as_terms(listed, lexicon, vocabulary))
    _join_characters(ids, breaks, vocabulary, terms.characters)
    if terms.phrases is True:
        _join_words(ids, breaks, vocabulary, lexicon, least=max(min_count, 2))


def _as_terms(phrases: list[str], lexicon: CorpusLexicon, vocabulary: Vocabulary) -> list[ListedPhrase]:
    """Return each way to read the phrases as two or more terms of the vocabulary."""
    readings = [reading for phrase in phrases for reading in lexicon.readings(phrase) if len(reading) > 1]
    listed = []
    for reading in readings:
        words = [word for word, _ in reading]
        typed_breaks = [typed_break for _, typed_break in reading]
        for keys in lexicon.word_keys(words):
            if all(key in vocabulary.numbers for key in keys):
                listed.append(ListedPhrase([vocabulary.numbers[key] for key in keys], typed_breaks))
    return listed


def _join_characters(ids: Array, breaks: Array, vocabulary: Vocabulary, method: str) -> None:
    """Join the characters of scripts without spaces, by the `method` of `Terms.characters`."""
    is_character = np.array([key >= FIRST_UNSPACED and is_unspaced(key[0]) for key in vocabulary.keys], bool)
    if method == "single" or not is_character.any():
        return
    character_count = int(tally(ids, len(vocabulary))[is_character].sum())
    require(character_count * _BYTES_PER_TOKEN_TO_JOIN, "Joining characters into words", "--characters single")
    places, linked = _joinable_tokens(ids, breaks, is_character, TIGHT)
    if method == "bigrams":
        join_bigrams(ids, places, linked, vocabulary)
    else:
        join_associated(ids, places, linked, vocabulary, _CHARACTER_THRESHOLDS, least=2)


def _join_words(ids: Array, breaks: Array, vocabulary: Vocabulary, lexicon: CorpusLexicon, least: int) -> None:
    """Join associated words in two rounds, leaving out numbers and function words.

    Stop lists hold content words too, so a function word is one that is both listed and common.
    """
    listed = set(lexicon.map.keys(language_stop_words(lexicon.index.language)))
    frequencies = tally(ids, len(vocabulary))
    common_terms = np.flatnonzero(frequencies >= _FUNCTION_WORD_SHARE * len(ids))
    is_eligible = np.array([key[:1].isalpha() for key in vocabulary.keys], bool) & (frequencies >= least)
    is_eligible[common_terms] &= np.array([vocabulary.keys[term].lower() not in listed for term in common_terms], bool)
    places, linked = _joinable_tokens(ids, breaks, is_eligible, SPACE)
    threshold = lexicon.terms.phrase_threshold
    join_associated(ids, places, linked, vocabulary, [threshold, threshold], least)


def _joinable_tokens(ids: Array, breaks: Array, is_eligible: Array, widest_break: int) -> tuple[Array, Array]:
    """Return where the eligible terms stand, and which of them directly follow another."""
    places = places_of(ids, np.append(is_eligible, False))  # The last entry is for SWALLOWED.
    linked = (np.diff(places, prepend=-2) == 1) & (breaks[places] <= widest_break)
    return places, linked


def _compacted(values: Array, is_kept: Array) -> Array:
    """Return `values[is_kept]`, made in place at the start of `values`."""
    size = 0
    for part in slices(len(values), _MOVED_AT_ONCE):
        kept = values[part][is_kept[part]]
        values[size : size + len(kept)] = kept
        size += len(kept)
    return values[:size]


def _renumber_by_frequency(ids: Array, vocabulary: Vocabulary, min_count: int) -> tuple[list[int], Array]:
    """Give `ids` the numbers of a `TermStream`. Return each kept term's number in the vocabulary, and its frequency."""
    frequencies = tally(ids, len(vocabulary))
    frequencies[vocabulary.numbers[RARE]] = 0
    by_label = np.array(sorted(np.flatnonzero(frequencies >= min_count), key=vocabulary.labels.__getitem__), int)
    order = by_label[np.argsort(-frequencies[by_label], kind="stable")]
    numbers = np.full(len(vocabulary), len(order), np.int32)
    numbers[order] = np.arange(len(order))
    renumber(ids, numbers)
    return order.tolist(), frequencies[order]
