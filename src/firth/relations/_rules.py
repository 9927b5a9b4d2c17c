"""Every pattern that names a relation, such as `X causes Y`, with the words that fill it (Lin and Pantel's DIRT)."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, Strings, offsets_of, under
from firth._base._errors import InputError
from firth.contexts._quotations import quotation
from firth.contexts.pairs._members import Locator, Member
from firth.contexts.pairs._patterns import require_parses
from firth.corpus._analyser import places_in
from firth.corpus._segment import Segment
from firth.relations._instances import Wordings
from firth.relations._rule_table import rule_table
from firth.space._source import Quotation

# A filler is the number of a content word, so two of them fit in one integer.
FILLER_BITS = 16
_SAMPLES_FOR_A_LABEL = 30
_PATHS_TO_CONSIDER = 20
_GLUE_AT_THE_ENDS = re.compile(r"^((which|that|who) )|( (a|an|the|its|his|her|their))+$")


@dataclass(frozen=True)
class Rule:
    """A pattern of the table, by its number. If it `is_reversed`, Y fills its first slot."""

    pattern: int
    is_reversed: bool = False


class Rules:
    """The table of a corpus's patterns: wordings or, with `paths`, dependency paths.

    An instance is one use of a pattern. Pattern `i` has those from `offsets[i]` to `offsets[i + 1]`. `fillers` has each
    instance's first content word, and its second. A pattern that `is_relational` is no mere piece of a noun phrase.
    """

    def __init__(self, locator: Locator, paths: bool) -> None:
        index = locator.index
        if paths:
            require_parses(index)
        self.locator = locator
        self.paths = paths
        self._segment_starts = offsets_of([len(segment.tokens) for segment in index.segments])
        self._wordings = Wordings(locator)
        table = index.cached(("rule table", paths, locator.analyser.settings), lambda: rule_table(locator, paths=paths))
        self.codes = table["codes"]
        self.offsets = table["offsets"]
        self.fillers = table["left"], table["right"]
        self.is_relational = table["is_relational"]
        self._places = table["place"]
        self._gaps = table["gap"]
        self._lengths = table["length"]
        self._path_labels = Strings(under("labels", table))

    @classmethod
    def of(cls, locator: Locator, *, paths: bool = False) -> "Rules":
        """Return the index's table, which all callers share."""
        return locator.index.memo.get((cls, paths), lambda: cls(locator, paths))

    def instances(self, rule: Rule) -> tuple[Array, Array, Array]:
        """Return the numbers of the rule's instances, their fillers of X, and their fillers of Y."""
        instances = np.arange(self.offsets[rule.pattern], self.offsets[rule.pattern + 1])
        x, y = self.fillers[::-1] if rule.is_reversed else self.fillers
        return instances, x[instances].astype(np.int64), y[instances].astype(np.int64)

    @cached_property
    def owners(self) -> Array:
        """The number of each instance's pattern."""
        return np.repeat(np.arange(len(self.codes), dtype=np.int32), np.diff(self.offsets))

    def starts(self, instances: Array) -> Array:
        """Return where each instance starts, among all the index's tokens."""
        places: Array = self._places[instances]
        return places

    def frequency(self, rule: Rule) -> int:
        """Return how many instances the rule has."""
        return int(self.offsets[rule.pattern + 1] - self.offsets[rule.pattern])

    def commonest(self, count: int) -> list[Rule]:
        """Return the `count` commonest relational patterns."""
        order = np.argsort(-np.diff(self.offsets), kind="stable")
        return [Rule(pattern) for pattern in order[self.is_relational[order]][:count].tolist()]

    def typed_rule(self, pattern: str) -> Rule | None:
        """Return the rule for a whole pattern, such as `X solves Y`, or None if the table lacks it."""
        between, is_reversed = between_slots(pattern)
        return self.rule(between, is_reversed=is_reversed)

    def rule(self, between: str, *, is_reversed: bool = False) -> Rule | None:
        """Return the rule with these words between its slots, or None if the table lacks it.

        A path is named as it is shown, or by words that mostly make it.
        """
        if ">" in between:
            (wanted,) = self.locator.members([f"X {between} Y"])
            return Rule(self._path_numbers[wanted], is_reversed) if wanted in self._path_numbers else None
        if self.paths:
            wordings = Rules.of(self.locator)
            wording = wordings.rule(between, is_reversed=is_reversed)
            return self._path_behind(wordings, wording) if wording else None
        (pattern,), (is_known,) = places_in(self.codes, self._wordings.code(between))
        return Rule(int(pattern), is_reversed) if is_known else None

    @cached_property
    def _path_numbers(self) -> dict[Member, int]:
        return {terms: number for number, terms in enumerate(self.locator.members(list(self._path_labels)))}

    def _path_behind(self, wordings: "Rules", wording: Rule) -> Rule | None:
        """Return the path that most often joins the same words as a wording. One through a word of it comes first."""
        _, x, y = wordings.instances(wording)
        filler_keys = self.fillers[0].astype(np.int64) << FILLER_BITS | self.fillers[1]
        words_between = wordings.label(Rule(wording.pattern)).split()[1:-1]
        terms_between = set(self.locator.members(words_between))
        candidates = []
        for is_reversed, wanted in ((False, x << FILLER_BITS | y), (True, y << FILLER_BITS | x)):
            counts = np.bincount(self.owners[np.isin(filler_keys, wanted)], minlength=len(self.codes))
            commonest = np.argsort(-counts, kind="stable")[: min(_PATHS_TO_CONSIDER, np.count_nonzero(counts))]
            for pattern in commonest.tolist():
                head = self._path_labels[pattern].split()[2:3]
                is_through = self.locator.members(head)[0] in terms_between
                candidates.append((not is_through, -counts[pattern], pattern, is_reversed))
        if not candidates:
            return None
        _, _, pattern, is_reversed = min(candidates)
        return Rule(pattern, is_reversed)

    def label(self, rule: Rule) -> str:
        """Return the rule as it is shown: its path, or its commonest wording in a sample of its instances."""
        if self.paths:
            between = self._path_labels[rule.pattern][len("X ") : -len(" Y")]
        else:
            instances, _, _ = self.instances(rule)
            sample = instances[:: math.ceil(len(instances) / _SAMPLES_FOR_A_LABEL)]
            wordings = [self._wording(instance) for instance in sample.tolist()]
            between = max(sorted(set(wordings)), key=wordings.count)
        return f"Y {between} X" if rule.is_reversed else f"X {between} Y"

    def _wording(self, instance: int) -> str:
        segment, first, _ = self._span(instance)
        forms = segment.tokens[first + 1 : first + int(self._gaps[instance])]
        return _GLUE_AT_THE_ENDS.sub("", " ".join(segment.keys[form] for form in forms.tolist()))

    def _span(self, instance: int) -> tuple[Segment, int, int]:
        """Return the instance's segment, and its first and last position there."""
        number = int(self._segment_starts.searchsorted(self._places[instance], "right")) - 1
        first = int(self._places[instance] - self._segment_starts[number])
        return self.locator.index.segments[number], first, first + int(self._lengths[instance])

    def is_filled_by(self, rule: Rule, instances: Array, fillers: Array, slot: int, term: str) -> Array:
        """Return, for each instance, whether the `slot` (0 for X, 1 for Y), which has these `fillers`, holds the term.

        A filler is one word: the term's last or, where heads are unknown, its nearest to the pattern.
        """
        (member,) = self.locator.members([term])
        if not member:
            return np.zeros(len(instances), bool)
        comes_first = bool(slot) == rule.is_reversed
        has_heads = self.paths or self.locator.index.language == "en"
        filler = member[-1] if comes_first or has_heads else member[0]
        fits: Array = self.locator.content.terms[fillers] == np.uint64(filler)
        if len(member) > 1:
            for place in np.flatnonzero(fits).tolist():
                fits[place] = self._has_whole(int(instances[place]), member, comes_first=comes_first)
        return fits

    def _has_whole(self, instance: int, member: Member, *, comes_first: bool) -> bool:
        """Return whether all the words of a member stand around one end of the instance, or anywhere on its path."""
        segment, first, last = self._span(instance)
        if not self.paths:
            first = last = first if comes_first else last
        forms = segment.tokens[max(0, first - len(member) + 1) : last + len(member)]
        terms = self.locator.terms(segment)[forms].tolist()
        return any(tuple(terms[start : start + len(member)]) == member for start in range(len(terms)))

    def as_written(self, instance: int, filler: int) -> str:
        """Return the form that a filler has in this instance."""
        segment, first, last = self._span(instance)
        # The ends first, since a word of the pattern may have the filler's stem.
        forms = np.roll(segment.tokens[first : last + 1], 1)
        matching = forms[self.locator.terms(segment)[forms] == self.locator.content.terms[filler]]
        return segment.keys[int(matching[0])] if len(matching) else self.locator.content.labels[filler]

    def quote(self, instance: int) -> Quotation:
        """Return the line of text that has the instance."""
        return quotation(*self._span(instance))


def absence(pattern: str) -> str:
    """Return a message that says why the table may lack a pattern."""
    if ">" in pattern:
        return f"The path {pattern!r} is absent or too rare. Paths need --paths."
    return (
        f"{pattern!r} is absent or too rare. A pattern has one to three words between its ends, besides articles and "
        "auxiliaries; one must be a content word, and none a wildcard."
    )


def between_slots(typed: str) -> tuple[str, bool]:
    """Return the words between the X and the Y of a typed pattern, and whether Y comes first."""
    words = typed.split() if isinstance(typed, str) else []
    if len(words) < 3 or {words[0].upper(), words[-1].upper()} != {"X", "Y"}:
        raise InputError(f'A pattern has some words between X and Y, as in "X solves Y", not {typed!r}.')
    return " ".join(words[1:-1]), words[0].upper() == "Y"
