"""Every pattern that names a relation, such as `X causes Y`, with the words that fill it (Lin and Pantel's DIRT)."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, offsets_of, prefixed, under
from firth._base._errors import InputError
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts._evidence import quotation
from firth.contexts.pairs._members import Locator, Member
from firth.contexts.pairs._patterns import require_parses
from firth.corpus._analyser import places_in
from firth.corpus._segment import Segment
from firth.relations._instances import ARTICLES, INSTANCE, Wordings, path_instances
from firth.space._source import Quotation

# A pattern that an article seldom follows is a piece of a noun phrase, as in `X mathematical Y`.
_LEAST_BEFORE_ARTICLES = 0.08
_MOST_PATTERNS = 150_000
_SAMPLES_FOR_A_LABEL = 30


@dataclass(frozen=True)
class Rule:
    """A pattern of the table. If it `is_reversed`, Y fills its first slot."""

    pattern: int
    is_reversed: bool = False


class Rules:
    """Pattern `i` has the instances from `offsets[i]` to `offsets[i + 1]`. Fillers are numbered as content words."""

    def __init__(self, locator: Locator, paths: bool) -> None:
        if paths:
            require_parses(locator.index)
        self.locator, self.paths, index = locator, paths, locator.index
        self._bounds = offsets_of([len(segment.tokens) for segment in index.segments])
        self._wordings = Wordings(locator)
        arrays = index.cached(("rule table", paths, locator.analyser.settings), self._table)
        self.codes, self.offsets, self.fillers = arrays["codes"], arrays["offsets"], (arrays["left"], arrays["right"])
        self._places, self._gaps, self._lengths = arrays["place"], arrays["gap"], arrays["length"]
        self.is_relational = arrays["is_relational"]
        self._paths = Strings(under("labels", arrays))

    @classmethod
    def of(cls, locator: Locator, *, paths: bool = False) -> "Rules":
        return locator.index.memo.get((cls, paths), lambda: cls(locator, paths))

    def instances(self, rule: Rule) -> tuple[Array, Array, Array]:
        """Their numbers, and their fillers of X and of Y."""
        own = np.arange(*self.offsets[rule.pattern : rule.pattern + 2])
        x, y = self.fillers[:: -1 if rule.is_reversed else 1]
        return own, x[own].astype(np.int64), y[own].astype(np.int64)

    @cached_property
    def owners(self) -> Array:
        """Each instance's pattern."""
        return np.repeat(np.arange(len(self.codes), dtype=np.int32), np.diff(self.offsets))

    def starts(self, instances: Array) -> Array:
        places: Array = self._places[instances]
        return places

    def frequency(self, rule: Rule) -> int:
        return int(self.offsets[rule.pattern + 1] - self.offsets[rule.pattern])

    def rule(self, between: str, *, is_reversed: bool = False) -> Rule | None:
        """For the words between two slots. A path is named as it is shown, or by words that mostly make it."""
        if ">" in between:
            (wanted,) = self.locator.members([f"X {between} Y"])
            return Rule(self._path_numbers[wanted], is_reversed) if wanted in self._path_numbers else None
        if self.paths:
            surface = Rules.of(self.locator)
            typed = surface.rule(between, is_reversed=is_reversed)
            return typed and self._behind(surface, typed)
        (place,), (is_known,) = places_in(self.codes, self._wordings.code(between))
        return Rule(int(place), is_reversed) if is_known else None

    @cached_property
    def _path_numbers(self) -> dict[Member, int]:
        return {terms: n for n, terms in enumerate(self.locator.members(list(self._paths)))}

    def _behind(self, surface: "Rules", typed: Rule) -> Rule | None:
        """The commonest path through the same word as the typed pattern, that joins the same words."""
        _, x, y = surface.instances(typed)
        keys, words = self.fillers[0].astype(np.int64) << 16 | self.fillers[1], surface.label(Rule(typed.pattern))
        terms, options = set(self.locator.members(words.split()[1:-1])), []
        for is_reversed, wanted in enumerate((x << 16 | y, y << 16 | x)):
            counts = np.bincount(self.owners[np.isin(keys, wanted)], minlength=len(self.codes))
            for pattern in np.argsort(-counts, kind="stable")[: min(20, np.count_nonzero(counts))].tolist():
                is_through = self.locator.members(self._paths[pattern].split()[2:3])[0] in terms
                options.append((not is_through, -counts[pattern], pattern, bool(is_reversed)))
        return Rule(*min(options)[2:]) if options else None

    def label(self, rule: Rule) -> str:
        """Its commonest wording."""
        if self.paths:
            between = self._paths[rule.pattern][2:-2]
        else:
            own = self.instances(rule)[0]
            wordings = list(map(self._wording, own[:: -(-len(own) // _SAMPLES_FOR_A_LABEL)].tolist()))
            between = max(sorted(set(wordings)), key=wordings.count)
        return f"Y {between} X" if rule.is_reversed else f"X {between} Y"

    def _wording(self, instance: int) -> str:
        segment, first, _ = self._span(instance)
        words = " ".join(
            segment.keys[form] for form in segment.tokens[first + 1 : first + int(self._gaps[instance])].tolist()
        )
        return re.sub(r"^((which|that|who) )|( (a|an|the|its|his|her|their))+$", "", words)

    def _span(self, instance: int) -> tuple[Segment, int, int]:
        part = int(self._bounds.searchsorted(self._places[instance], "right")) - 1
        first = int(self._places[instance] - self._bounds[part])
        return self.locator.index.segments[part], first, first + int(self._lengths[instance])

    def is_filled_by(self, rule: Rule, instances: Array, fillers: Array, slot: int, term: str) -> Array:
        """Whether the slot holds the term. A filler is its last word or, where heads are unknown, its nearest."""
        (member,), is_first = self.locator.members([term]), bool(slot) == rule.is_reversed
        if not member:
            return np.zeros(len(instances), bool)
        fits: Array = self.locator.content.terms[fillers] == np.uint64(
            member[-1 if is_first or self.paths or self.locator.index.language == "en" else 0]
        )
        for at in np.flatnonzero(fits).tolist() if len(member) > 1 else ():
            segment, first, last = self._span(int(instances[at]))
            low, high = (first, last) if self.paths else (first, first) if is_first else (last, last)
            near = self.locator.terms(segment)[
                segment.tokens[max(0, low - len(member) + 1) : high + len(member)]
            ].tolist()
            fits[at] = any(tuple(near[n : n + len(member)]) == member for n in range(len(near)))
        return fits

    def as_written(self, instance: int, filler: int) -> str:
        segment, first, last = self._span(instance)
        # The ends first, since a word of the pattern may have the filler's stem.
        forms = np.roll(segment.tokens[first : last + 1], 1)
        own = forms[self.locator.terms(segment)[forms] == self.locator.content.terms[filler]]
        return segment.keys[int(own[0])] if len(own) else self.locator.content.labels[filler]

    def quote(self, instance: int) -> Quotation:
        return quotation(*self._span(instance))

    def _table(self) -> dict[str, Indexable]:
        locator, labels = self.locator, dict[int, str]()

        def found(segment: Segment) -> tuple[Array, dict[int, str]]:
            own: dict[int, str] = {}
            runs = path_instances(locator, segment, own) if self.paths else self._wordings.instances(segment)
            return np.concatenate([np.empty(0, INSTANCE), *runs]), own

        locator.content  # noqa: B018 (derived once, before the threads start)
        with stage("Finding patterns"):
            parts = []
            for (part, own), shift in zip(run(found, list(locator.index.segments), most=2), self._bounds, strict=False):
                part["place"] += shift
                parts.append(part)
                labels = own | labels
            codes, counts = np.unique(np.concatenate([part["code"] for part in parts]), return_counts=True)
            least = 5 if counts.sum() > 1e6 else 2 if counts.sum() > 1e4 else 1
            codes = codes[np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_PATTERNS, (counts >= least).sum())])]
            for n, part in enumerate(parts):
                part["code"], is_kept = places_in(codes, part["code"].copy())
                parts[n] = part[is_kept]
            instances = np.concatenate(parts)
            patterns = instances["code"].astype(np.int64)
            order = np.argsort(patterns << 40 | instances["place"], kind="stable")
        offsets = offsets_of(np.bincount(patterns, minlength=len(codes)))
        is_relational = np.bincount(patterns, instances["article"], len(codes)) >= _LEAST_BEFORE_ARTICLES * np.diff(
            offsets
        )
        is_relational |= self.paths or least == 1 or locator.index.language not in ARTICLES
        arrays: dict[str, Indexable] = {
            name: instances[name][order] for name in ("left", "right", "place", "gap", "length")
        }
        arrays |= prefixed("labels", Strings.of(labels[code] for code in codes.tolist() if self.paths).arrays)
        return {"codes": codes, "offsets": offsets, "is_relational": is_relational, **arrays}


def absence(pattern: str) -> str:
    """Why the table may lack a pattern."""
    if ">" in pattern:
        return f"The path {pattern!r} is absent or too rare. Paths need --paths."
    return (
        f"{pattern!r} is absent or too rare. A pattern has one to three words between its ends, besides articles and "
        "auxiliaries; one must be a content word, and none a wildcard."
    )


def between_slots(typed: str) -> tuple[str, bool]:
    """The words of a typed pattern, and whether Y comes first."""
    words = typed.split() if isinstance(typed, str) else []
    if len(words) < 3 or {words[0].upper(), words[-1].upper()} != {"X", "Y"}:
        raise InputError(f'A pattern has some words between X and Y, as in "X solves Y", not {typed!r}.')
    return " ".join(words[1:-1]), words[0].upper() == "Y"
