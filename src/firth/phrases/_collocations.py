"""How far a collocation means what its words add up to."""

import numpy as np

from firth._base._arrays import unit
from firth._base._errors import InputError
from firth._base._report import stage
from firth.phrases._composer import Composer
from firth.phrases._evidence import UnfitError
from firth.phrases._observed import LEAST_FREQUENCY
from firth.phrases._rows import Compositionality


def scored(composer: Composer, text: str) -> Compositionality:
    evidence, phrase = composer.evidence, composer.phrase(text)
    if len(phrase.words) < 2:
        return Compositionality(phrase.text, None, 0, "", "", "fewer than two words")
    seen, score = evidence.observed.seen(tuple(phrase.words), (1,) * (len(phrase.words) - 1)), None
    line, status = evidence.observed.line(seen), "; ".join(composer.lacking(phrase)[0])
    if not status and (seen.frequency < LEAST_FREQUENCY or not seen.around.any()):
        status = f"too rare (the minimum is {LEAST_FREQUENCY})" if seen.frequency else "absent"
    if not status:
        try:
            meaning = composer.meaning(phrase)
            if meaning.as_word is None or meaning.rows is not evidence.words.space.model.matrix:
                raise InputError(
                    f"The method {composer.method.spec_name()} leaves the space of words. Try additive or lexical."
                )
            score = round(float(evidence.observed.vectors(seen.around[None])[0] @ unit(meaning.as_word[None])[0]), 6)
        except UnfitError as error:
            status = str(error)
    return Compositionality(
        phrase.text, score, seen.frequency, *((line.id, line.text) if line else ("", "")), status or "ok"
    )


def ranked(composer: Composer, count: int) -> list[Compositionality]:
    """The collocations are the pairs of content words with the highest local PMI."""
    evidence, rows = composer.evidence, []
    (first, second, frequencies), labels = evidence.observed.common_pairs.T, evidence.space.model.rows.labels
    expected = evidence.text.shares[first] * evidence.text.shares[second] * evidence.index.token_count
    chosen = np.argsort(-frequencies * np.log(frequencies / expected), kind="stable")[:count]
    with stage("Observing phrases", len(chosen)) as advance:
        for at in chosen.tolist():
            rows.append(scored(composer, f"{labels[first[at]]} {labels[second[at]]}"))
            advance(1)
    return sorted(rows, key=lambda row: (row.compositionality is None, row.compositionality, row.phrase))
