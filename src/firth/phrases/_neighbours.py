"""The words and phrases nearest to a phrase."""

from collections.abc import Mapping

import numpy as np

from firth._base._arrays import ratio, unit
from firth._base._errors import InputError
from firth._base._report import note, some, stage
from firth.phrases._composer import Composer
from firth.phrases._evidence import PhraseEvidence, UnfitError
from firth.phrases.methods._method import Meaning
from firth.space._neighbours import Neighbour, best
from firth.space._scoring import rounded

# So many more neighbours are fetched for each word of the phrase, since its forms will be left out.
_SPARE_FOR_A_WORD = 30
# At least this many of the corpus's phrases are composed in full.
_SHORTLIST = 200
_SHORTLIST_SMOOTHING = 1e-3


def nearest_words(composer: Composer, text: str, k: int) -> list[Neighbour]:
    """Return the `k` words nearest to the phrase, other than forms of the words in it."""
    meaning = composer.required_meaning(text)
    if meaning.as_word is None:
        raise InputError(f"The method {composer.method.spec_name()} leaves the space of words. Look among phrases.")
    matrix = meaning.word_matrix
    if isinstance(matrix, np.ndarray):
        squared_lengths = np.einsum("ij,ij->i", matrix, matrix)
    else:
        squared_lengths = matrix.power(2).sum(axis=1)
    query = unit(meaning.as_word[None])[0]
    cosines = rounded(ratio(matrix @ query, np.sqrt(squared_lengths)).astype(np.float64))
    rows = np.flatnonzero((squared_lengths > 0) & (cosines > 0))

    family_of = composer.evidence.word_space.text.family
    left_out = {family_of(word) for word in composer.phrase(text).words}
    nearest = best(composer.evidence.space.model, rows, cosines[rows], k + _SPARE_FOR_A_WORD * len(left_out))
    return [neighbour for neighbour in nearest if family_of(neighbour.item) not in left_out][:k]


def nearest_common_phrases(composer: Composer, text: str, k: int) -> list[Neighbour]:
    """Return the `k` nearest of the corpus's common two-word phrases, other than forms of this one."""
    frequencies = _shortlist(composer.evidence, composer.phrase(text).words, _SHORTLIST + 2 * k)
    return nearest_listed(composer, text, frequencies, k)


def _shortlist(evidence: PhraseEvidence, words: list[str], size: int) -> dict[str, int]:
    """Return the common phrases whose sums of vectors are nearest to that of the words, with their frequencies."""
    if not words:
        return {}
    pairs = evidence.observed.common_pairs
    units = evidence.word_space.words.units
    query = np.sum([evidence.frequency_weight(word, _SHORTLIST_SMOOTHING) * evidence.vector(word) for word in words], 0)
    nearness = unit(units(pairs[:, 0]) + units(pairs[:, 1])) @ query
    nearest = np.argsort(-nearness, kind="stable")[:size]

    labels = evidence.space.model.rows.labels
    family_of = evidence.word_space.text.family
    seen_families = {tuple(map(family_of, words))}
    frequencies = {}
    # The pairs are in order of frequency, so the commonest spelling of each phrase stands for the rest.
    for first, second, frequency in pairs[np.sort(nearest)].tolist():
        families = family_of(labels[first]), family_of(labels[second])
        if families not in seen_families:
            seen_families.add(families)
            frequencies[f"{labels[first]} {labels[second]}"] = frequency
    return frequencies


def nearest_listed(composer: Composer, text: str, frequencies: Mapping[str, int | None], k: int) -> list[Neighbour]:
    """Return the `k` nearest of the phrases that are the keys of `frequencies`. A note names any that have no score."""
    meaning = composer.required_meaning(text)
    neighbours = []
    left_out = []
    with stage("Composing", len(frequencies)) as advance:
        for candidate, frequency in frequencies.items():
            similarity = _similarity(composer, meaning, candidate)
            if similarity is None:
                left_out.append(candidate)
            else:
                neighbours.append(Neighbour(candidate, similarity, frequency))
            advance(1)
    if left_out:
        note(f"Left out, as unknown or not comparable by {composer.method.spec_name()}: {some(left_out)}.")
    return sorted(neighbours, key=lambda neighbour: (-neighbour.similarity, neighbour.item))[:k]


def _similarity(composer: Composer, meaning: Meaning, text: str) -> float | None:
    phrase = composer.phrase(text)
    if composer.unknown_words(phrase).leave_nothing:
        return None
    try:
        return meaning.cosine(composer.meaning(phrase))
    except UnfitError:
        return None
