"""Relational search: the words that stand in a relation, given by a pattern or by example pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, some
from firth.contexts.pairs._members import Pair
from firth.contexts.pairs._mining import mined_numbers
from firth.contexts.pairs._patterns import Patterns
from firth.corpus._analyser import places_in
from firth.relations._evidence import PairEvidence
from firth.relations._paraphrases import Paraphraser
from firth.relations._rules import Rule, Rules, absence

PHRASES = Patterns(least=0, wildcards=False, commas=True)
_SLOTS = ("X", "Y")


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


def by_pattern(evidence: PairEvidence, query: str, k: int, paraphrases: int, paths: bool) -> list[FoundPair]:
    """A pair's score is Σ similarity × log(1 + frequency) over the patterns, times the rarity of its open members."""
    rules, content = Rules.of(evidence.locator, paths=paths), evidence.locator.content
    if not (reading := _reading(rules, query)):
        note(absence(query))
        return []
    rule, fixed, is_y_first = reading
    wider = Paraphraser.of(rules).nearest(rule, paraphrases) if paraphrases else []
    if wider:
        note(f"Also searched for: {some([rules.label(other) for other, _ in wider], 10)}.")
    scores, sources = defaultdict[int, float](float), defaultdict[int, list[tuple[Rule, Array]]](list)
    counted = np.empty(0, np.int64)
    for other, similarity in [(rule, 1.0), *((other, similarity / wider[0][1] / 2) for other, similarity in wider)]:
        own, *fillers = rules.instances(other)
        kept = fillers[0] != fillers[1]
        for slot, words in enumerate(fillers):
            if fixed[slot]:
                kept &= rules.is_filled_by(other, own, words, slot, fixed[slot])
        kept &= ~np.isin(rules.starts(own), counted)  # "causes lung" and "causes" may fit the same words.
        counted = np.append(counted, rules.starts(own[kept]))
        keys, own = (fillers[0] << 16 | fillers[1])[kept], own[kept]
        order = np.argsort(keys, kind="stable")
        distinct, firsts = np.unique(keys[order], return_index=True)
        for key, same in zip(distinct.tolist(), np.split(own[order], firsts[1:]), strict=False):
            scores[key] += similarity * np.log1p(len(same))
            sources[key].append((other, same))
    rarity = np.log1p(content.frequencies.sum() / content.frequencies)
    for key in scores:
        scores[key] *= np.mean(
            [rarity[word] for word, given in zip(divmod(key, 1 << 16), fixed, strict=True) if not given]
        )
    if not scores:
        note(f"The text has {rules.label(rule)!r}, but not with {' '.join(fixed).strip()!r}. Try --paraphrases 10.")
    rows = []
    for key in sorted(scores, key=lambda key: (-round(scores[key], 9), key))[:k]:
        instance = int(sources[key][0][1][0])
        pair = [
            given or rules.as_written(instance, word) for word, given in zip(divmod(key, 1 << 16), fixed, strict=True)
        ]
        x, y = pair[::-1] if is_y_first else pair
        line, frequency = rules.quote(instance), sum(len(same) for _, same in sources[key])
        patterns = [rules.label(Rule(r.pattern, r.is_reversed != is_y_first)) for r, _ in sources[key]]
        rows.append(FoundPair(x, y, float(scores[key]), frequency, " | ".join(patterns), line.id, line.text))
    return rows


def _reading(rules: Rules, query: str) -> tuple[Rule, tuple[str, str], bool] | None:
    """The pattern; the term that the query gives for each end, if any; and whether the first end is Y.

    In `X causes lung cancer`, the pattern is the longest that the text has and that leaves a term.
    """
    words = query.strip(" .?!").split() if isinstance(query, str) else []
    ends = [word.upper() if word.upper() in _SLOTS else "" for word in words[:1] + words[-1:]]
    if len(words) < 3 or ends[0] == ends[1]:
        raise InputError(f'A query starts or ends with the word X or Y, as in "X causes cancer", not {query!r}.')
    options = []
    for size in range(1, 2 if all(ends) else len(words) - 1):
        first, last = (1, len(words) - size) if ends[0] else (size, len(words) - 1)
        fixed = ("" if ends[0] else " ".join(words[:first]), "" if ends[1] else " ".join(words[last:]))
        if rule := rules.rule(" ".join(words[first:last])):
            options.append((rule, fixed, ends[0] == "Y" or ends[1] == "X"))
    # Function words belong to the pattern, and content words to the term.
    return min(options, key=lambda option: rules.locator.content_words_in(rules.label(option[0])[2:-2]), default=None)


def by_examples(evidence: PairEvidence, examples: Sequence[Pair], fixed: tuple[str, str], k: int) -> list[FoundPair]:
    """Mined pairs, by their mean similarity with the examples. The words' vectors alone pick a few hundred first."""
    words, content = evidence.words, evidence.locator.content
    given = evidence.vectors(examples)
    if not given.known.any():
        raise InputError(f"No example can be used. {evidence.why_unknown(examples[0])}.")
    x, y = mined_numbers(evidence.locator).T
    x, y, labels = np.append(x, y), np.append(y, x), list(content.labels)
    for slot, term in enumerate(fixed):
        if term:
            (place,), (is_known,) = places_in(
                content.terms, np.array(evidence.locator.members([term])[0][-1:] or [0], np.uint64)
            )
            kept = ((x, y)[slot] == place) & is_known
            x, y = x[kept], y[kept]
    used, places = np.unique(np.append(x, y), return_inverse=True)
    vectors = words.units(words.rows([labels[n] for n in used.tolist()]))
    first, second = (words.vectors([pair[slot] for pair in examples]).mean(axis=0) for slot in (0, 1))
    rough = (vectors @ (2 * first - second))[places[: len(x)]] + (vectors @ (2 * second - first))[places[len(x) :]]
    shortlist = np.argsort(-rough, kind="stable")[: max(500, 5 * k)]
    own = set(zip(*(evidence.locator.members([pair[slot] for pair in examples]) for slot in (0, 1)), strict=True))
    best = [n for n in shortlist.tolist() if ((int(content.terms[x[n]]),), (int(content.terms[y[n]]),)) not in own]
    pairs = [(fixed[0] or labels[x[n]], fixed[1] or labels[y[n]]) for n in best]
    pairs = list(compress(pairs, PHRASES.search(evidence.index, None, pairs).frequencies))
    table = evidence.vectors([*pairs, *examples]).table(np.arange(len(pairs)), len(pairs) + np.flatnonzero(given.known))
    scores = table.mean(axis=1)
    chosen = np.argsort(-scores.round(9), kind="stable")[:k].tolist()
    search, rows = PHRASES.search(evidence.index, None, [pairs[n] for n in chosen]), []
    for at, n in enumerate(chosen):
        patterns = list(search.patterns(at))
        line = search.occurrences.quote(patterns[0][2], evidence.index.segments) if patterns else None
        seen, quoted = " | ".join(label for label, _, _ in patterns[:3]), (line.id, line.text) if line else ("", "")
        rows.append(FoundPair(pairs[n][0], pairs[n][1], float(scores[n]), int(search.frequencies[at]), seen, *quoted))
    return rows
