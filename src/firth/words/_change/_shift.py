"""The words whose use differs between periods, with the contexts and lines that show it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firth._api._arguments import index_of, word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import serial_blas
from firth.contexts._recipe import Recipe
from firth.corpus._index import Where
from firth.corpus._lexicon import frequency_of
from firth.words._arguments import words_of
from firth.words._change._breaks import PeriodBreak, clearest_breaks, q_values
from firth.words._change._periods import Periods
from firth.words._change._shuffles import FEWEST_DOCUMENTS, Verdict
from firth.words._change._typical import typical_use
from firth.words._change._usage import Usage
from firth.words._vocabulary import is_a_word

# Up to this q or p, a word has changed. Up to the second q, it is worth a mention.
_LEVEL = 0.05
_NEAR_LEVEL = 0.5
_MOST_WORDS = 20_000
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
    """Return the `k` words whose use changed most, of those that stand out from chance; or else each of `words`.

    - `periods`: conditions in order, such as `["year<1900", "year>=1900"]`.
    - `by`, `every`: or else a column, which is cut into periods of that many years; by default, up to ten periods.
    - `min_frequency`: the uses that a word needs on each side, unless it is listed in `words`.
    - `keep_reprints`: count a passage each time that it is printed.
    - `where`: conditions that the documents of all periods must meet.

    A row compares a `word` on two sides, `a` and `b`: in a series, all before and all after its clearest break.

    - `status`: `changed`, `within noise`, or why the word was not tested.
    - `change`: how much more alike, by cosine, two documents use it within a side than across the two.
    - `noise`: the change that one shuffle of the documents in twenty reaches. `p` is the share that do as well as the
      truth, and `q` the share of words with evidence this strong that are expected to be there by chance.
    - `lost`, `gained`: the contexts that are typical of `a` and of `b`.
    - For each side, as in `period_a` and `period_b`: its `period`; the word's `frequency`, its rate `per_million` and
      its `documents`; and a typical `line`, with its document's `date` and `id`.

    >>> import firth
    >>> early = [{"text": "the grey mouse nibbles cheese", "year": year} for year in range(1900, 1910)]
    >>> late = [{"text": "the wireless mouse clicks icons", "year": year} for year in range(2000, 2010)]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=early + late)
    >>> (row,) = firth.words.shift(corpus, ["year<1950", "year>=1950"], words="mouse", keep_reprints=True)
    >>> row.status, row.line_a, row.line_b
    ('changed', 'the grey mouse nibbles cheese', 'the wireless mouse clicks icons')
    """
    k = checked_number("k", k, 1, whole=True)
    min_frequency = checked_number("min_frequency", min_frequency, 0, whole=True)
    listed = None if words is None else words_of(words)
    series = Periods.of(index_of(corpus, where), periods, by=by, every=every)
    usage = _usage(corpus, series, space, keep_reprints=keep_reprints)
    return _greatest_shifts(usage, k, min_frequency) if listed is None else _listed_shifts(usage, listed)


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
    """Return a row for each of the `words` in each period. The other arguments are as for `shift`.

    Each row has the `word` and the `period`; the word's `frequency`, its rate `per_million` and its `documents`; and
    the `contexts` and the `line` that set the period apart, with that line's `date` and `id`. `change` and `noise` are
    against the first period in which the word has enough documents. `status` is `first`, `changed` or `within noise`,
    or says that there are too few. `firth.plot.timeline` draws the rows.
    """
    distinct_words = list(dict.fromkeys(words_of(words)))
    series = Periods.of(index_of(corpus, where), periods, by=by, every=every)
    usage = _usage(corpus, series, space, keep_reprints=keep_reprints)
    with serial_blas():
        return Table(Moment, (moment for word in distinct_words for moment in _moments(usage, word)))


def _usage(corpus: Corpus, periods: Periods, space: str, *, keep_reprints: bool) -> Usage:
    word_space = word_space_of(corpus, space)
    if not periods.index.token_count:
        raise InputError("The documents of these periods hold no words.")
    recipe = word_space.recipe or Recipe(terms=periods.index.terms)
    return Usage(periods, recipe, word_space.words, keep_reprints=keep_reprints)


def _greatest_shifts(usage: Usage, k: int, min_frequency: int) -> Table[Shift]:
    """Test the common words, and return the `k` that changed most, of those beyond chance."""
    common = np.flatnonzero(usage.text.stream.frequencies >= 2 * max(min_frequency, FEWEST_DOCUMENTS)).tolist()
    terms = [term for term in common if is_a_word(usage.labels[term])][:_MOST_WORDS]
    breaks = clearest_breaks(usage, terms, min_frequency)
    if not breaks:
        raise InputError(
            f"No word has {plural(min_frequency, 'use')} in {FEWEST_DOCUMENTS} or more documents of each period. "
            "If the documents are few and long, cut them up with: firth build --split paragraph"
        )
    q = q_values(breaks)
    changed = [term for term in breaks if q[term] <= _LEVEL]
    changed.sort(key=lambda term: (-round(breaks[term].verdict.change, 4), term))
    note(f"{len(changed):,} of the {len(breaks):,} words tested differ beyond chance (q ≤ {_LEVEL}).")
    near_misses = [term for term in breaks if _LEVEL < q[term] <= _NEAR_LEVEL]
    near_misses.sort(key=lambda term: (q[term], term))
    if near_misses and len(changed) < k:
        listing = some([f"{usage.labels[term]} (q {q[term]:.2f})" for term in near_misses])
        note(f"These come nearest, and can be seen with --word: {listing}.")
    with serial_blas():
        return Table(Shift, (_tested(usage, usage.labels[term], term, breaks[term], q[term]) for term in changed[:k]))


def _listed_shifts(usage: Usage, words: list[str]) -> Table[Shift]:
    """Return a row for each word, whether or not it changed or could be tested."""
    terms = [usage.term(word) for word in words]
    breaks = clearest_breaks(usage, [term for term in dict.fromkeys(terms) if term is not None], min_frequency=0)
    q = q_values(breaks)
    rows = Table[Shift](Shift)
    with serial_blas():
        for word, term in zip(words, terms, strict=True):
            if term is None:
                rows.append(Shift(word, _why_absent(usage, word)))
            elif term in breaks:
                rows.append(_tested(usage, word, term, breaks[term], q[term]))
            else:
                untested = Shift(word, f"{_TOO_FEW} on one side")
                rows.append(_with_counts(untested, usage, term, first_later=len(usage.periods) // 2))
    return rows


def _why_absent(usage: Usage, word: str) -> str:
    matches = usage.lexicon.find(word)
    if not matches:
        return "absent"
    if usage.lexicon.is_stop_word(word):
        return "stop word"
    frequency = frequency_of(matches)[0]
    is_several_tokens = matches[0].ends[0] > matches[0].starts[0]
    if is_several_tokens and frequency >= usage.text.stream.min_count:
        return "not one term (see --phrases)"
    return f"too rare ({plural(frequency, 'occurrence')})"


def _status(chance: float) -> str:
    return "changed" if chance <= _LEVEL else "within noise"


def _tested(usage: Usage, word: str, term: int, clearest: PeriodBreak, q: float) -> Shift:
    """Return the full row of a word that was tested."""
    sample = usage.sample(term)
    is_later = sample.periods >= clearest.period
    early = typical_use(usage, sample, ~is_later)
    late = typical_use(usage, sample, is_later)
    row = Shift(
        word,
        _status(q),
        change=round(clearest.verdict.change, 4),
        noise=round(clearest.verdict.noise, 4),
        p=clearest.verdict.p,
        q=float(f"{q:.3g}"),
        lost=early.contexts,
        gained=late.contexts,
        date_a=early.date,
        id_a=early.id,
        line_a=early.line,
        date_b=late.date,
        id_b=late.id,
        line_b=late.line,
    )
    return _with_counts(row, usage, term, first_later=clearest.period)


def _with_counts(row: Shift, usage: Usage, term: int, *, first_later: int) -> Shift:
    """Return the row with the term's counts before the period `first_later`, and from then on."""
    frequencies, documents = usage.frequencies(term)
    early = range(first_later)
    late = range(first_later, len(usage.periods))
    frequency_a = int(frequencies[early].sum())
    frequency_b = int(frequencies[late].sum())
    return replace(
        row,
        period_a=usage.periods.name(early),
        period_b=usage.periods.name(late),
        frequency_a=frequency_a,
        frequency_b=frequency_b,
        per_million_a=1e6 * frequency_a / max(float(usage.sizes[early].sum()), 1),
        per_million_b=1e6 * frequency_b / max(float(usage.sizes[late].sum()), 1),
        documents_a=int(documents[early].sum()),
        documents_b=int(documents[late].sum()),
    )


def _moments(usage: Usage, word: str) -> Iterator[Moment]:
    term = usage.term(word)
    if term is None:
        raise InputError(f"{word!r} has no timeline: {_why_absent(usage, word)}.")
    frequencies, documents = usage.frequencies(term)
    sample = usage.sample(term)
    vectors = usage.directions(sample.positions, sample.offsets, sample.periods)
    baseline: Array | None = None
    for period, label in enumerate(usage.periods.labels):
        per_million = 1e6 * float(frequencies[period] / max(usage.sizes[period], 1))
        moment = Moment(word, label, int(frequencies[period]), per_million, int(documents[period]))
        is_in_period = sample.periods == period
        if is_in_period.any():
            typical = typical_use(usage, sample, is_in_period)
            moment = replace(moment, contexts=typical.contexts, date=typical.date, id=typical.id, line=typical.line)
        if is_in_period.sum() < FEWEST_DOCUMENTS:
            yield replace(moment, status=_TOO_FEW)
        elif baseline is None:
            baseline = vectors[is_in_period]
            yield replace(moment, change=0.0, noise=0.0, status="first")
        else:
            verdict = Verdict.of(np.vstack([baseline, vectors[is_in_period]]), cuts=np.array([len(baseline)]))
            change = round(verdict.change, 4)
            yield replace(moment, change=change, noise=round(verdict.noise, 4), status=_status(verdict.p))
