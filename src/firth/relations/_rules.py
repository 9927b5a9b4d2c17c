"""Every pattern that names a relation, such as `X causes Y`, with the words that fill it (Lin and Pantel's DIRT)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from firth._arrays import Array, Indexable, Strings, offsets_of, prefixed, under
from firth._errors import InputError
from firth._report import stage
from firth._tasks import run
from firth.contexts._evidence import quotation
from firth.contexts.pairs._meetings import Meetings, in_parses
from firth.contexts.pairs._members import Locator, Member
from firth.contexts.pairs._patterns import require_parses
from firth.contexts.pairs._search import Occurrences, coded, mixed
from firth.corpus._analyser import Analyser, places_in
from firth.corpus._segment import Segment
from firth.space._source import Quotation
from firth.text._scan import PUNCTUATION

# A pattern is the same with or without these.
_ARTICLES = {"en": "a an the this these its his her their some"}
_COPULAS = {"en": "is are was were be been being"}
_OTHER_GLUE = {"en": "has have had also often which that who can may will would could usually sometimes"}
# A pattern that an article seldom follows is a piece of a noun phrase, as in `X mathematical Y`.
_LEAST_BEFORE_ARTICLES = 0.08
_PARTICIPLE = ("ed", "en", "wn")
_LONGEST = 3
_MOST_PATTERNS = 150_000
_SAMPLES_FOR_A_LABEL = 30


@dataclass(frozen=True)
class Rule:
    """A pattern of the table. If it `is_reversed`, Y fills its first slot."""

    pattern: int
    is_reversed: bool = False


@dataclass(frozen=True)
class _Found:
    """Parallel arrays. From the token `firsts`, the pattern is over in `gaps` tokens, and the text in `lengths`."""

    codes: Array
    left: Array
    right: Array
    firsts: Array
    gaps: Array
    lengths: Array
    has_article: Array


class Rules:
    """Pattern `i` has the instances from `offsets[i]` to `offsets[i + 1]`. Fillers are numbered as content words."""

    def __init__(self, locator: Locator, paths: bool) -> None:
        if paths:
            require_parses(locator.index)
        self.locator, self.paths, index = locator, paths, locator.index
        self._bounds = offsets_of([len(segment.tokens) for segment in index.segments])
        lists = (words.get(index.language, "").split() for words in (_ARTICLES, _COPULAS, _OTHER_GLUE))
        self._articles, self._copulas, others = map(Analyser(index.language, "word").terms, lists)
        self._glue = np.concatenate([self._articles, self._copulas, others])
        arrays = index.cached(("rule table", paths, locator.analyser.settings), self._table)
        self.codes, self.offsets, self.fillers = arrays["codes"], arrays["offsets"], (arrays["left"], arrays["right"])
        self._places, self._gaps, self._lengths = arrays["places"], arrays["gaps"], arrays["lengths"]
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
        words = [word for word, _ in self.locator.index.tokeniser.split(between)] * ("*" not in between)
        exact = Analyser(self.locator.index.language, "word").terms(words)
        is_kept = ~np.isin(exact, self._glue)
        lead, kept = exact[: np.append(is_kept, True).argmax()], list(compress(words, is_kept))
        has_copula = np.isin(lead[np.isin(lead, self._articles, invert=True)][-1:], self._copulas).any()
        is_passive = (
            kept
            and not self.locator.content_words_in(kept[-1])
            and (kept[0].lower().endswith(_PARTICIPLE) or kept[-1] == "by")
        )
        code = np.array([has_copula and not is_passive], np.uint64)
        for term in self.locator.analyser.terms(words)[is_kept]:
            code = mixed(code, term)
        (place,), (is_known,) = places_in(self.codes, code)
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
        forms = segment.tokens[first : last + 1]
        own = forms[self.locator.terms(segment)[forms] == self.locator.content.terms[filler]]
        return segment.keys[int(own[0])] if len(own) else self.locator.content.labels[filler]

    def quote(self, instance: int) -> Quotation:
        return quotation(*self._span(instance))

    def _table(self) -> dict[str, Indexable]:
        segments, labels = list(self.locator.index.segments), dict[int, str]()

        def found(segment: Segment) -> _Found:
            parts = list(self._in_parses(segment, labels) if self.paths else self._in_text(segment))
            empty = [
                np.empty(0, kind) for kind in (np.uint64, np.uint16, np.uint16, np.int64, np.uint8, np.uint8, bool)
            ]
            columns = zip(empty, *(vars(part).values() for part in parts), strict=True)
            return _Found(*(np.concatenate(own).astype(own[0].dtype, copy=False) for own in columns))

        self.locator.content  # noqa: B018 (derived once, before the threads start)
        with stage("Finding patterns"):
            parts = list(run(found, segments, most=2))
            codes, counts = np.unique(np.concatenate([part.codes for part in parts]), return_counts=True)
            least = 5 if counts.sum() > 1e6 else 2 if counts.sum() > 1e4 else 1
            codes = codes[np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_PATTERNS, (counts >= least).sum())])]
            pieces = []
            for part, shift in zip(parts, self._bounds.tolist(), strict=False):
                patterns, is_kept = places_in(codes, part.codes)
                columns = (
                    patterns.astype(np.int32),
                    part.left,
                    part.right,
                    part.firsts + shift,
                    part.gaps,
                    part.lengths,
                    part.has_article,
                )
                pieces.append([column[is_kept] for column in columns])
            patterns, *columns_kept, has_article = map(np.concatenate, zip(*pieces, strict=True))
            order = np.argsort(patterns.astype(np.int64) << 40 | columns_kept[2], kind="stable")
        names = Strings.of([labels[code] for code in codes.tolist()] if self.paths else [])
        arrays = {
            name: a[order] for name, a in zip(("left", "right", "places", "gaps", "lengths"), columns_kept, strict=True)
        }
        offsets = offsets_of(np.bincount(patterns, minlength=len(codes)))
        is_relational = np.bincount(patterns, has_article, len(codes)) >= _LEAST_BEFORE_ARTICLES * np.diff(offsets)
        arrays["is_relational"] = is_relational | (self.paths or least == 1 or not len(self._articles))
        return {"codes": codes, "offsets": offsets, **arrays, **prefixed("labels", names.arrays)}

    def _in_text(self, segment: Segment) -> Iterator[_Found]:
        """Up to three words between two content words, with no punctuation or hyphen. One must be a content word."""
        locator, tokens = self.locator, segment.tokens[:]
        words, starts = Locator.of(locator.index, "word").terms(segment), segment.arrays["starts"][:]
        is_glue, is_article, is_copula = (np.isin(words, own) for own in (self._glue, self._articles, self._copulas))
        places = segment.live_among(np.flatnonzero(~is_glue[tokens]))
        numbers, terms = locator.content_numbers(segment)[tokens[places]], locator.terms(segment)[tokens[places]]
        is_hyphenated = segment.text[:][starts.astype(np.int64) - 1] == ord("-")
        clauses = np.cumsum((segment.breaks[:] >= PUNCTUATION) | is_hyphenated, dtype=np.int32)[places]
        before = tokens[places - 1]
        starts = np.flatnonzero(numbers >= 0)
        has_copula = is_copula[before] | (is_article[before] & is_copula[tokens[places - 2]])
        is_participle = np.array([key.endswith(_PARTICIPLE) for key in segment.keys], bool)[tokens[places]]
        by = locator.analyser.terms(["by"])[0]
        # Each pattern's code with no copula before it, and with one.
        codes, is_named = (
            np.zeros((2, len(starts)), np.uint64) + np.array([[0], [1]], np.uint64),
            np.zeros(len(starts), bool),
        )
        heads = self._heads(segment, places, numbers >= 0, clauses)
        for size in range(1, _LONGEST + 1):
            kept = clauses.take(starts + size + 1, mode="clip") == clauses[starts]
            kept &= starts + size + 1 < len(places)
            starts = starts[kept]
            codes, is_named = (
                mixed(codes[:, kept], terms[starts + size]),
                is_named[kept] | (numbers[starts + size] >= 0),
            )
            own = np.flatnonzero(is_named & (numbers[starts + size + 1] >= 0))
            # A copula tells "was given" from "has given", and "is part of" from "western part of". It adds nothing
            # to "used in" or "made by".
            opening, closing = starts[own] + 1, starts[own] + size
            is_passive = (numbers[closing] < 0) & (is_participle[opening] | (terms[closing] == by))
            chosen = codes[(has_copula[opening] & ~is_passive).astype(np.int64), own]
            first, last = starts[own], starts[own] + size + 1
            ends = (np.minimum(places[end] - places[first], 255) for end in (last, heads[last]))
            yield _Found(chosen, numbers[first], numbers[heads[last]], places[first], *ends, is_article[before[last]])  # type: ignore[call-arg]

    def _heads(self, segment: Segment, places: Array, is_content: Array, clauses: Array) -> Array:
        """For each of the places, the last of a short run of words, which heads an English noun phrase."""
        heads = np.arange(len(places))
        if self.locator.index.language == "en" and len(places):
            is_nominal = np.array([not key.endswith(("ed", "ing", "ly")) for key in segment.keys])
            joins = is_content & is_nominal[segment.tokens[:][places]]
            goes_on = np.append(joins[1:] & (np.diff(places) == 1) & (np.diff(clauses) == 0), False)
            for _ in range(2):
                heads += goes_on[heads]
        return heads

    def _in_parses(self, segment: Segment, labels: dict[int, str]) -> Iterator[_Found]:
        """Adds to `labels`, where the least spelling of a path wins."""
        for meetings in in_parses(self.locator.content_mentions(segment), None):
            if _is_between_arguments(meetings):
                terms = self.locator.lemma_terms(segment, meetings.words)
                codes = coded(meetings, terms, kept := (True,) * len(terms))
                named = Occurrences(codes, codes, [(meetings, kept)])
                for code, first in zip(*(a.tolist() for a in np.unique(codes, return_index=True)), strict=True):
                    labels[code] = min(label := named.label(first), labels.get(code, label))
                lengths = np.minimum(meetings.last - meetings.first, 255)
                yield _Found(
                    codes, meetings.left, meetings.right, meetings.first, lengths, lengths, np.zeros(len(codes), bool)
                )


def _is_between_arguments(meetings: Meetings) -> bool:
    relations: list[Any] = [part.strip("<>") for part in meetings.frame if part]
    return len(relations) > 1 and all(r in ("nsubj", "obj", "iobj", "poss") or r.startswith("prep_") for r in relations)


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
