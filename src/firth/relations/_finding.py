"""Relational search: the words that stand in a relation, given by a pattern or by example pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, some
from firth.contexts.pairs._members import Locator, Pair, pair_of
from firth.contexts.pairs._mining import mined_numbers
from firth.contexts.pairs._patterns import Patterns
from firth.corpus._analyser import places_in
from firth.relations._evidence import PairEvidence
from firth.relations._paraphrases import Paraphraser
from firth.relations._rules import FILLER_BITS, Rule, Rules, absence
from firth.space._source import Quotation

PHRASES = Patterns(least=0, wildcards=False, commas=True)
_SLOTS = ("X", "Y")
_LEAST_SHORTLIST = 500


@dataclass(frozen=True)
class FoundPair:
    """The pair `x`:`y` is seen `frequency` times in `patterns`, as in `line`."""

    x: str
    y: str
    score: float
    frequency: int
    patterns: str
    id: str
    line: str


class _Reading(NamedTuple):
    """A query as a pattern. `terms` has what it gives for the first end and the second, or "" for an open one."""

    rule: Rule
    terms: tuple[str, str]
    is_y_first: bool


@dataclass
class _Support:
    """What the text says for one pair of fillers: a score, and each pattern that they fill, with its instances."""

    score: float = 0.0
    sources: list[tuple[Rule, Array]] = field(default_factory=list)


def by_pattern(evidence: PairEvidence, query: str, k: int, paraphrases: int, *, paths: bool) -> list[FoundPair]:
    """Return the `k` best pairs that fill the query's pattern, or so many `paraphrases` of it.

    A pair's score is Σ weight × log(1 + frequency) over the patterns, times the mean rarity of its open members.
    The query's own pattern has the weight 1, its best paraphrase ½, and the others less as they are less like it.
    """
    rules = Rules.of(evidence.locator, paths=paths)
    reading = _reading(rules, query)
    if not reading:
        note(absence(query))
        return []
    similar = Paraphraser.of(rules).nearest(reading.rule, paraphrases) if paraphrases else []
    if similar:
        note(f"Also searched for: {some([rules.label(rule) for rule, _ in similar], 10)}.")
    weighted_rules = [(reading.rule, 1.0), *((rule, similarity / similar[0][1] / 2) for rule, similarity in similar)]
    supports = _supports(rules, weighted_rules, reading.terms)
    if not supports:
        terms = " ".join(reading.terms).strip()
        note(f"The text has {rules.label(reading.rule)!r}, but not with {terms!r}. Try --paraphrases 10.")
    frequencies = evidence.locator.content.frequencies
    rarity = np.log1p(frequencies.sum() / frequencies)
    for fillers, support in supports.items():
        support.score *= np.mean([rarity[word] for word, term in zip(fillers, reading.terms, strict=True) if not term])
    best = sorted(supports, key=lambda fillers: (-round(supports[fillers].score, 9), fillers))[:k]
    return [_pattern_row(rules, reading, fillers, supports[fillers]) for fillers in best]


def _reading(rules: Rules, query: str) -> _Reading | None:
    """Read a query, or return None if the text lacks its pattern.

    In `X causes lung cancer`, the pattern is one that the text has, and that leaves a term.
    """
    words = query.strip(" .?!").split() if isinstance(query, str) else []
    ends = [word.upper() if word.upper() in _SLOTS else "" for word in words[:1] + words[-1:]]
    if len(words) < 3 or ends[0] == ends[1]:
        raise InputError(f'A query starts or ends with the word X or Y, as in "X causes cancer", not {query!r}.')
    first_slot, last_slot = ends
    longest_term = 1 if first_slot and last_slot else len(words) - 2
    readings = []
    for term_size in range(1, longest_term + 1):
        start = 1 if first_slot else term_size
        stop = len(words) - (term_size if first_slot else 1)
        rule = rules.rule(" ".join(words[start:stop]))
        if rule:
            first_term = "" if first_slot else " ".join(words[:start])
            last_term = "" if last_slot else " ".join(words[stop:])
            readings.append(_Reading(rule, (first_term, last_term), first_slot == "Y" or last_slot == "X"))

    # Function words belong to the pattern, and content words to the term.
    def content_words(reading: _Reading) -> int:
        return rules.locator.content_words_in(rules.label(reading.rule)[len("X ") : -len(" Y")])

    return min(readings, key=content_words, default=None)


def _supports(
    rules: Rules, weighted_rules: Sequence[tuple[Rule, float]], terms: tuple[str, str]
) -> dict[tuple[int, int], _Support]:
    """Return the support for each two content words that fill one of the rules, with any given terms in place."""
    supports = defaultdict[tuple[int, int], _Support](_Support)
    counted_places = np.empty(0, np.int64)
    for rule, weight in weighted_rules:
        instances, x, y = rules.instances(rule)
        is_kept = x != y
        for slot, fillers in enumerate((x, y)):
            if terms[slot]:
                is_kept &= rules.is_filled_by(rule, instances, fillers, slot, terms[slot])
        is_kept &= ~np.isin(rules.starts(instances), counted_places)  # "causes lung" and "causes" may fit one place.
        instances = instances[is_kept]
        counted_places = np.append(counted_places, rules.starts(instances))
        keys = (x << FILLER_BITS | y)[is_kept]
        order = np.argsort(keys, kind="stable")
        distinct_keys, group_starts = np.unique(keys[order], return_index=True)
        for key, group in zip(distinct_keys.tolist(), np.split(instances[order], group_starts[1:]), strict=False):
            support = supports[divmod(key, 1 << FILLER_BITS)]
            support.score += weight * np.log1p(len(group))
            support.sources.append((rule, group))
    return supports


def _pattern_row(rules: Rules, reading: _Reading, fillers: tuple[int, int], support: _Support) -> FoundPair:
    _, first_instances = support.sources[0]
    instance = int(first_instances[0])
    members = [term or rules.as_written(instance, word) for word, term in zip(fillers, reading.terms, strict=True)]
    x, y = members[::-1] if reading.is_y_first else members
    frequency = sum(len(instances) for _, instances in support.sources)
    patterns = [rules.label(Rule(rule.pattern, rule.is_reversed != reading.is_y_first)) for rule, _ in support.sources]
    line = rules.quote(instance)
    return FoundPair(x, y, float(support.score), frequency, " | ".join(patterns), line.id, line.text)


def by_examples(evidence: PairEvidence, examples: Sequence[Pair], query: str, k: int) -> list[FoundPair]:
    """Return the `k` mined pairs with the highest mean similarity to the examples. `query` may be as `X:japan`."""
    terms = ["" if member.upper() in (*_SLOTS, "?") else member for member in pair_of(query or "X:Y")]
    known_examples = np.flatnonzero(evidence.vectors(examples).known)
    if not len(known_examples):
        raise InputError(f"No example can be used. {evidence.why_unknown(examples[0])}.")
    pairs = _shortlist(evidence, examples, terms, max(_LEAST_SHORTLIST, 5 * k))
    pairs = list(compress(pairs, PHRASES.search(evidence.index, None, pairs).frequencies))
    similarities = evidence.vectors([*pairs, *examples]).table(np.arange(len(pairs)), len(pairs) + known_examples)
    scores = similarities.mean(axis=1)
    best = np.argsort(-scores.round(9), kind="stable")[:k].tolist()
    search = PHRASES.search(evidence.index, None, [pairs[pair] for pair in best])
    rows = []
    for rank, pair in enumerate(best):
        patterns = list(search.patterns(rank))
        labels = " | ".join(label for label, _, _ in patterns[:3])
        line = Quotation("", "")
        if patterns:
            _, _, occurrences = patterns[0]
            line = search.occurrences.quote(occurrences, evidence.index.segments)
        x, y = pairs[pair]
        rows.append(FoundPair(x, y, float(scores[pair]), int(search.frequencies[rank]), labels, line.id, line.text))
    return rows


def _shortlist(evidence: PairEvidence, examples: Sequence[Pair], terms: list[str], size: int) -> list[Pair]:
    """Return the mined pairs whose members' vectors are most like the examples', less the examples themselves."""
    words = evidence.words
    locator = evidence.locator
    labels = list(locator.content.labels)
    x, y = _mined_with(locator, terms)
    distinct, places = np.unique(np.append(x, y), return_inverse=True)
    vectors = words.units(words.rows([labels[word] for word in distinct.tolist()]))
    firsts = [first for first, _ in examples]
    seconds = [second for _, second in examples]
    mean_first = words.vectors(firsts).mean(axis=0)
    mean_second = words.vectors(seconds).mean(axis=0)
    # Each member should be like the examples' in its own slot, and unlike those in the other.
    fit_as_first = vectors @ (2 * mean_first - mean_second)
    fit_as_second = vectors @ (2 * mean_second - mean_first)
    fits = fit_as_first[places[: len(x)]] + fit_as_second[places[len(x) :]]
    example_members = set(zip(locator.members(firsts), locator.members(seconds), strict=True))
    pairs = []
    for pair in np.argsort(-fits, kind="stable")[:size].tolist():
        members = (int(locator.content.terms[x[pair]]),), (int(locator.content.terms[y[pair]]),)
        if members not in example_members:
            pairs.append((terms[0] or labels[x[pair]], terms[1] or labels[y[pair]]))
    return pairs


def _mined_with(locator: Locator, terms: list[str]) -> tuple[Array, Array]:
    """Return the mined pairs in both orders, as numbers of content words. A term fixes its slot to its last word."""
    first, second = mined_numbers(locator).T
    slots = np.array([np.append(first, second), np.append(second, first)])
    for slot, term in enumerate(terms):
        if term:
            (member,) = locator.members([term])
            (word,), (is_content,) = places_in(locator.content.terms, np.array(member[-1:] or [0], np.uint64))
            slots = slots[:, (slots[slot] == word) & is_content]
    return slots[0], slots[1]
