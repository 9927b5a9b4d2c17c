"""Finding each word's clearest break: the change of period across which its use differs most."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.words._change._shuffles import FEWEST_DOCUMENTS, Verdict, false_discovery_rates
from firth.words._change._usage import Usage, UseSample

_TERMS_PER_TASK = 50


@dataclass(frozen=True)
class PeriodBreak:
    """A term's clearest break: the first `period` after it, and the `verdict` of the shuffles."""

    period: int
    verdict: Verdict


def clearest_breaks(usage: Usage, terms: list[int], min_frequency: int) -> dict[int, PeriodBreak]:
    """Return the clearest break of each term that has enough uses and documents on both sides of some break."""
    breaks: dict[int, PeriodBreak] = {}
    with stage("Shuffling", len(terms)) as advance, serial_blas():
        tasks = slices(len(terms), _TERMS_PER_TASK)
        for batch in run(lambda part: _batch_of_breaks(usage, terms[part], min_frequency), tasks):
            breaks |= batch
            advance(_TERMS_PER_TASK)
    return breaks


def q_values(breaks: Mapping[int, PeriodBreak]) -> dict[int, float]:
    """Return each term's false discovery rate, among all these terms."""
    if not breaks:
        return {}
    scores = np.array([clearest.verdict.scores for clearest in breaks.values()])
    return dict(zip(breaks, false_discovery_rates(scores).tolist(), strict=True))


def _batch_of_breaks(usage: Usage, terms: list[int], min_frequency: int) -> dict[int, PeriodBreak]:
    samples = {term: usage.sample(term) for term in terms}
    cuts = {term: _possible_cuts(sample, min_frequency) for term, sample in samples.items()}
    testable = [term for term in terms if len(cuts[term])]
    if not testable:
        return {}
    breaks = {}
    for term, vectors in zip(testable, _document_vectors(usage, [samples[term] for term in testable]), strict=True):
        verdict = Verdict.of(vectors, cuts[term])
        first_document_after = cuts[term][verdict.cut]
        breaks[term] = PeriodBreak(int(samples[term].periods[first_document_after]), verdict)
    return breaks


def _possible_cuts(sample: UseSample, min_frequency: int) -> Array:
    """Return the number of documents before each change of period that leaves enough on both sides."""
    cuts = np.flatnonzero(np.diff(sample.periods)) + 1
    has_documents = np.minimum(cuts, len(sample.periods) - cuts) >= FEWEST_DOCUMENTS
    running_uses = offsets_of(sample.frequencies)
    uses_before = running_uses[sample.periods[cuts]]
    has_uses = np.minimum(uses_before, running_uses[-1] - uses_before) >= min_frequency
    possible: Array = cuts[has_documents & has_uses]
    return possible


def _document_vectors(usage: Usage, samples: list[UseSample]) -> list[Array]:
    """Return documents × dimensions for each sample. They are worked out together, which is quicker."""
    positions = np.concatenate([sample.positions for sample in samples])
    offsets = offsets_of(np.concatenate([np.diff(sample.offsets) for sample in samples]))
    periods = np.concatenate([sample.periods for sample in samples])
    ends = np.cumsum([len(sample.periods) for sample in samples])
    return np.split(usage.directions(positions, offsets, periods), ends[:-1])
