"""How far a collocation means what its words add up to."""

import numpy as np

from firth._base._arrays import unit
from firth._base._errors import InputError
from firth._base._report import stage
from firth.phrases._composer import Composer
from firth.phrases._evidence import UnfitError
from firth.phrases._observed import LEAST_FREQUENCY, SeenPhrase
from firth.phrases._reader import Phrase
from firth.phrases._rows import Compositionality


def compositionality_of(composer: Composer, text: str) -> Compositionality:
    """Return the cosine between the phrase's observed and composed vectors, or a status that says why there is none."""
    phrase = composer.phrase(text)
    if len(phrase.words) < 2:
        return Compositionality(phrase.text, None, frequency=0, id="", line="", status="fewer than two words")
    observed = composer.evidence.observed
    gaps = (1,) * (len(phrase.words) - 1)
    seen = observed.seen(tuple(phrase.words), gaps)
    line_id, line = observed.first_line(seen)
    score, status = _score_and_status(composer, phrase, seen)
    return Compositionality(phrase.text, score, seen.frequency, line_id, line, status)


def _score_and_status(composer: Composer, phrase: Phrase, seen: SeenPhrase) -> tuple[float | None, str]:
    faults = composer.unknown_words(phrase).faults
    if faults:
        return None, "; ".join(faults)
    if not seen.frequency:
        return None, "absent"
    if seen.frequency < LEAST_FREQUENCY or not seen.around.any():
        return None, f"too rare (the minimum is {LEAST_FREQUENCY})"
    try:
        meaning = composer.meaning(phrase)
    except UnfitError as error:
        return None, str(error)
    if meaning.as_word is None or meaning.word_matrix is not composer.evidence.dense_matrix:
        name = composer.method.spec_name()
        raise InputError(f"The method {name} leaves the space of words. Try additive or lexical.")
    observed = composer.evidence.observed.in_word_space(seen.around[None])[0]
    composed = unit(meaning.as_word[None])[0]
    return round(float(observed @ composed), 6), "ok"


def ranked_collocations(composer: Composer, count: int) -> list[Compositionality]:
    """Return the `count` pairs of content words with the highest local PMI, from the least compositional up."""
    word_space = composer.evidence.word_space
    firsts, seconds, frequencies = composer.evidence.observed.common_pairs.T
    expected = word_space.text.shares[firsts] * word_space.text.shares[seconds] * word_space.index.token_count
    local_pmi = frequencies * np.log(frequencies / expected)
    strongest = np.argsort(-local_pmi, kind="stable")[:count]
    labels = word_space.space.model.rows.labels
    rows = []
    with stage("Observing phrases", len(strongest)) as advance:
        for pair in strongest.tolist():
            rows.append(compositionality_of(composer, f"{labels[firsts[pair]]} {labels[seconds[pair]]}"))
            advance(1)
    return sorted(rows, key=lambda row: (row.compositionality is None, row.compositionality, row.phrase))
