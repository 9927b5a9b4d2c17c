"""The words whose use differs between periods, with the contexts and lines that show it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firth._api._arguments import index_of, word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._arrays import Array, offsets_of, top_labels, unit
from firth._base._errors import InputError
from firth._base._report import note, plural, some, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.contexts._recipe import Recipe
from firth.corpus._index import Where
from firth.corpus._lexicon import frequency_of
from firth.words._change._periods import Periods
from firth.words._change._shuffles import FEWEST_DOCUMENTS, Verdict, false_discovery_rates
from firth.words._change._usage import Sample, Usage
from firth.words._vectors import is_a_word, listed

LEVEL, _NEAR = 0.05, 0.5
_MOST_WORDS = 20_000
_CONTEXTS = 6
_TOO_FEW = f"in fewer than {FEWEST_DOCUMENTS} documents"


@dataclass(frozen=True)
class Shift:
    """A word's use in period `a` and in `b`, which in a series are all before and all after its clearest break.

    - `change`: how much more alike, by cosine, two documents use it within a period than across the two.
    - `noise`: the `change` that one shuffle in twenty reaches. `p` is the share that do as well as the truth.
    - `q`: the share of words with evidence this strong that are expected to be there by chance.
    - `lost` and `gained` contexts are typical of `a` and of `b`, and so is each line.
    """

    word: str
    status: str
    change: float | None = None
    noise: float | None = None
    p: float | None = None
    q: float | None = None
    period_a: str | None = None
    period_b: str | None = None
    frequency_a: int | None = None
    frequency_b: int | None = None
    per_million_a: float | None = None
    per_million_b: float | None = None
    documents_a: int | None = None
    documents_b: int | None = None
    lost: list[str] | None = None
    gained: list[str] | None = None
    date_a: str | None = None
    id_a: str | None = None
    line_a: str | None = None
    date_b: str | None = None
    id_b: str | None = None
    line_b: str | None = None


@dataclass(frozen=True)
class Moment:
    """A word in one period. `change` and `noise` are against the first period in which it has enough documents.

    The `contexts` and the line are those that set the period apart from the others.
    """

    word: str
    period: str
    frequency: int
    per_million: float
    documents: int
    change: float | None = None
    noise: float | None = None
    contexts: list[str] | None = None
    date: str | None = None
    id: str | None = None
    line: str | None = None
    status: str = "ok"


def shift(
    corpus: Corpus,
    periods: Sequence[str] = (),
    k: int = 20,
    *,
    by: str | None = None,
    every: int | None = None,
    words: str | Iterable[str] | None = None,
    min_frequency: int = 10,
    keep_reprints: bool = False,
    where: Where = (),
    space: str = DEFAULT_SPACE,
) -> Table[Shift]:
    """The `k` words whose use changed most, of those that stand out from chance; or else each of `words`.

    `periods` are conditions in order, such as `["year<1900", "year>=1900"]`. Or the column `by` is cut into
    periods of `every` years. Unless it is listed, a word needs `min_frequency` uses on each side.
    """
    k, least = checked_number("k", k, 1, whole=True), checked_number("min_frequency", min_frequency, 0, whole=True)
    asked = None if words is None else listed(words)
    usage = _usage(corpus, Periods.of(index_of(corpus, where), periods, by, every), space, keep_reprints)
    if asked is None:
        common = np.flatnonzero(usage.text.stream.frequencies >= 2 * max(least, FEWEST_DOCUMENTS)).tolist()
        terms = [term for term in common if is_a_word(usage.labels[term])][:_MOST_WORDS]
    else:
        least, terms = 0, list(dict.fromkeys(term for term in map(usage.term, asked) if term is not None))
    verdicts = _verdicts(usage, terms, least)
    scores = np.array([verdict.scores for verdict in verdicts.values()])
    rates = dict(zip(verdicts, false_discovery_rates(scores).tolist(), strict=True)) if verdicts else {}
    with serial_blas():
        if asked is not None:
            return Table(Shift, (_listed(usage, word, verdicts, rates) for word in asked))
        if not verdicts:
            raise InputError(
                f"No word has {plural(least, 'use')} in {FEWEST_DOCUMENTS} or more documents of each period. "
                "If the documents are few and long, cut them up with: firth build --split paragraph"
            )
        changed = sorted((t for t in verdicts if rates[t] <= LEVEL), key=lambda t: (-round(verdicts[t].change, 4), t))
        note(f"{len(changed):,} of the {len(verdicts):,} words tested differ beyond chance (q ≤ {LEVEL}).")
        near = sorted((t for t in verdicts if LEVEL < rates[t] <= _NEAR), key=lambda t: (rates[t], t))
        if near and len(changed) < k:
            listing = some([f"{usage.labels[term]} (q {rates[term]:.2f})" for term in near])
            note(f"These come nearest, and can be seen with --word: {listing}.")
        return Table(Shift, (_shift(usage, term, verdicts[term], rates[term]) for term in changed[:k]))


def timeline(
    corpus: Corpus,
    words: str | Iterable[str],
    periods: Sequence[str] = (),
    *,
    by: str | None = None,
    every: int | None = None,
    keep_reprints: bool = False,
    where: Where = (),
    space: str = DEFAULT_SPACE,
) -> Table[Moment]:
    """Each word in each period. The other arguments are as for `shift`."""
    asked = list(dict.fromkeys(listed(words)))
    usage = _usage(corpus, Periods.of(index_of(corpus, where), periods, by, every), space, keep_reprints)
    with serial_blas():
        return Table(Moment, (moment for word in asked for moment in _moments(usage, word)))


def _usage(corpus: Corpus, periods: Periods, space: str, keep_reprints: bool) -> Usage:
    word_space = word_space_of(corpus, space)
    words = word_space.words
    recipe = word_space.recipe or Recipe(terms=periods.index.terms)
    if not periods.index.token_count:
        raise InputError("The documents of these periods hold no words.")
    return Usage(periods, recipe, words, keep_reprints=keep_reprints)


def _verdicts(usage: Usage, terms: list[int], least: int) -> dict[int, Verdict]:
    """For the terms with enough on both sides of some break. A verdict's `cut` is the first period after it."""

    def judge(part: slice) -> dict[int, Verdict]:
        samples = {term: usage.sample(term) for term in terms[part]}
        breaks = {term: own for term, sample in samples.items() if len(own := _breaks(sample, least))}
        if not (kept := [samples[term] for term in breaks]):
            return {}
        offsets = offsets_of(np.concatenate([np.diff(sample.offsets) for sample in kept]))
        positions, periods = map(np.concatenate, zip(*((own.positions, own.periods) for own in kept), strict=True))
        vectors = usage.directions(positions, offsets, periods)
        found = {}
        for (term, cuts), own in zip(
            breaks.items(), np.split(vectors, np.cumsum([len(s.periods) for s in kept])), strict=False
        ):
            verdict = Verdict.of(own, cuts)
            found[term] = replace(verdict, cut=int(samples[term].periods[cuts[verdict.cut]]))
        return found

    verdicts: dict[int, Verdict] = {}
    with stage("Shuffling", len(terms)) as advance, serial_blas():
        for found in run(judge, slices(len(terms), 50)):
            verdicts |= found
            advance(50)
    return verdicts


def _breaks(sample: Sample, least: int) -> Array:
    """The numbers of documents before each change of period that leaves enough on both sides."""
    cuts = np.flatnonzero(np.diff(sample.periods)) + 1
    uses = offsets_of(sample.frequencies)
    is_enough = np.minimum(cuts, len(sample.periods) - cuts) >= FEWEST_DOCUMENTS
    before = uses[sample.periods[cuts]]
    kept: Array = cuts[is_enough & (np.minimum(before, uses[-1] - before) >= least)]
    return kept


def _listed(usage: Usage, word: str, verdicts: dict[int, Verdict], rates: dict[int, float]) -> Shift:
    if (term := usage.term(word)) is None:
        return Shift(word, _why_absent(usage, word))
    if term in verdicts:
        return replace(_shift(usage, term, verdicts[term], rates[term]), word=word)
    counts = _counts(usage, term, len(usage.periods) // 2)
    return Shift(word, f"{_TOO_FEW} on one side", **counts)  # type: ignore[arg-type]


def _why_absent(usage: Usage, word: str) -> str:
    if not (found := usage.lexicon.find(word)):
        return "absent"
    if usage.lexicon.is_stop_word(word):
        return "stop word"
    if found[0].ends[0] > found[0].starts[0] and frequency_of(found)[0] >= usage.text.stream.min_count:
        return "not one term (see --phrases)"
    return f"too rare ({plural(frequency_of(found)[0], 'occurrence')})"


def _counts(usage: Usage, term: int, cut: int) -> dict[str, object]:
    (frequencies, documents), counts = usage.frequencies(term), dict[str, object]()
    for side, periods in zip("ab", (range(cut), range(cut, len(usage.periods))), strict=True):
        counts[f"period_{side}"] = usage.periods.name(periods)
        counts[f"frequency_{side}"] = frequency = int(frequencies[periods].sum())
        counts[f"per_million_{side}"] = 1e6 * frequency / max(float(usage.sizes[periods].sum()), 1)
        counts[f"documents_{side}"] = int(documents[periods].sum())
    return counts


def _shift(usage: Usage, term: int, verdict: Verdict, rate: float) -> Shift:
    sample = usage.sample(term)
    is_later = sample.periods >= verdict.cut
    (lost, *early), (gained, *late) = (_typical(usage, sample, side) for side in (~is_later, is_later))
    measures = round(verdict.change, 4), round(verdict.noise, 4), verdict.p, float(f"{rate:.3g}")
    quotes: dict[str, Any] = dict(
        zip(("date_a", "id_a", "line_a", "date_b", "id_b", "line_b"), early + late, strict=True)
    )
    status = "changed" if rate <= LEVEL else "within noise"
    cells: dict[str, Any] = quotes | _counts(usage, term, verdict.cut) | {"lost": lost, "gained": gained}
    return Shift(usage.labels[term], status, *measures, **cells)


def _typical(usage: Usage, sample: Sample, is_own: Array) -> tuple[list[str], str | None, str, str]:
    """The contexts that set some documents apart from the rest, and the date, id and text of a line that has them."""
    contexts, basis = usage.contexts(sample.positions, sample.offsets), usage.bases[0]
    vectors = usage.directions(sample.positions, sample.offsets, sample.periods)
    here, there = unit(np.array([vectors[is_own].sum(axis=0), vectors[~is_own].sum(axis=0)]))
    contexts.sum_duplicates()
    inside, outside = ((contexts[np.flatnonzero(side)] > 0).sum(axis=0) for side in (is_own, ~is_own))
    share, other = inside / is_own.sum(), (outside + 0.5) / ((~is_own).sum() + 0.5)
    # A context must be commoner here, in several documents, and must point the way that the whole use differs.
    gains = share * np.log(np.maximum(share / other, 1)) * (inside >= min(2, is_own.sum()))
    weights = (
        gains * basis.weights**2 * np.sqrt(np.maximum(basis.vectors @ (here - there)[: basis.vectors.shape[1]], 0))
    )
    is_chosen = np.repeat(is_own, np.diff(sample.offsets))
    uses, periods = sample.positions[is_chosen], np.repeat(sample.periods, np.diff(sample.offsets))[is_chosen]
    singly = np.arange(len(uses) + 1)
    marks = usage.directions(uses, singly, periods) @ (2 * here - there)
    marks += 0.3 * np.minimum((usage.contexts(uses, singly) > 0) @ weights / (weights.max() or 1), 1)
    quote, date = usage.quote(int(uses[np.round(marks, 4).argmax()]))
    return top_labels(np.round(weights, 6), usage.labels, _CONTEXTS), date or None, quote.id, quote.text


def _moments(usage: Usage, word: str) -> Iterable[Moment]:
    if (term := usage.term(word)) is None:
        raise InputError(f"{word!r} has no timeline: {_why_absent(usage, word)}.")
    sample, (frequencies, documents) = usage.sample(term), usage.frequencies(term)
    vectors = usage.directions(sample.positions, sample.offsets, sample.periods)
    first: Array | None = None
    for period, label in enumerate(usage.periods.labels):
        rate = 1e6 * float(frequencies[period] / max(usage.sizes[period], 1))
        moment, is_own = (
            Moment(word, label, int(frequencies[period]), rate, int(documents[period])),
            sample.periods == period,
        )
        if is_own.any():
            contexts, date, id_, line = _typical(usage, sample, is_own)
            moment = replace(moment, contexts=contexts, date=date, id=id_, line=line)
        if is_own.sum() < FEWEST_DOCUMENTS:
            yield replace(moment, status=_TOO_FEW)
        elif first is None:
            first = vectors[is_own]
            yield replace(moment, change=0.0, noise=0.0, status="first")
        else:
            verdict = Verdict.of(np.vstack([first, vectors[is_own]]), np.array([len(first)]))
            status = "changed" if verdict.p <= LEVEL else "within noise"
            yield replace(moment, change=round(verdict.change, 4), noise=round(verdict.noise, 4), status=status)
