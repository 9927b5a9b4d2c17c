"""The words and phrases nearest to a phrase."""

from collections.abc import Mapping

import numpy as np

from firth._base._arrays import unit
from firth._base._errors import InputError
from firth._base._report import note, some, stage
from firth.phrases._composer import Composer
from firth.phrases._evidence import UnfitError
from firth.space._neighbours import Neighbour, best
from firth.space._scoring import rounded
from firth.space._weighting import ratio

_SHORTLIST = 200


def words(composer: Composer, text: str, k: int) -> list[Neighbour]:
    """Other than forms of its own."""
    meaning, evidence = composer.noted(text), composer.evidence
    if meaning.as_word is None:
        raise InputError(f"The method {composer.method.spec_name()} leaves the space of words. Look among phrases.")
    model, rows = evidence.space.model, meaning.rows
    squares = np.einsum("ij,ij->i", rows, rows) if isinstance(rows, np.ndarray) else rows.power(2).sum(axis=1)
    scores = rounded(ratio(rows @ unit(meaning.as_word[None])[0], np.sqrt(squares)).astype(np.float64))
    own, usable = (
        set(map(evidence.text.family, composer.phrase(text).words)),
        np.flatnonzero((squares > 0) & (scores > 0)),
    )
    near = best(model, usable, scores[usable], k + 30 * len(own))
    return [neighbour for neighbour in near if evidence.text.family(neighbour.item) not in own][:k]


def common_phrases(composer: Composer, text: str, k: int) -> list[Neighbour]:
    """Those whose sums are nearest to its own are composed in full."""
    evidence, own = composer.evidence, composer.phrase(text).words
    pairs, labels, family = evidence.observed.common_pairs, evidence.space.model.rows.labels, evidence.text.family
    query = np.sum([evidence.weight(word, 1e-3) * evidence.vector(word) for word in own], axis=0)
    rough = unit(evidence.words.units(pairs[:, 0]) + evidence.words.units(pairs[:, 1])) @ query if own else np.empty(0)
    chosen: dict[tuple[int, ...], tuple[str, int]] = {}
    # The commonest spelling of each stands for the rest.
    for first, second, count in pairs[np.sort(np.argsort(-rough, kind="stable")[: _SHORTLIST + 2 * k])].tolist():
        chosen.setdefault((family(labels[first]), family(labels[second])), (f"{labels[first]} {labels[second]}", count))
    chosen.pop(tuple(map(family, own)), None)
    return listed(composer, text, dict(chosen.values()), k)


def listed(composer: Composer, text: str, frequencies: Mapping[str, int | None], k: int) -> list[Neighbour]:
    meaning, rows, unfit = composer.noted(text), [], []
    with stage("Composing", len(frequencies)) as advance:
        for item, frequency in frequencies.items():
            try:
                if composer.lacking(other := composer.phrase(item))[1]:
                    raise UnfitError
                rows.append(Neighbour(item, meaning.cosine(composer.meaning(other)), frequency))
            except UnfitError:
                unfit.append(item)
            advance(1)
    if unfit:
        note(f"Left out, as unknown or not comparable by {composer.method.spec_name()}: {some(unfit)}.")
    return sorted(rows, key=lambda row: (-row.similarity, row.item))[:k]
