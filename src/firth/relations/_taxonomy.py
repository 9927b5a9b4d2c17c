"""Hierarchies of kinds, parts and causes, with no cycles, and their export as SKOS."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from firth._base._errors import InputError
from firth._base._output import StrPath, replacing
from firth._base._report import stage
from firth._base._table import Table
from firth.contexts._quotations import quotation
from firth.contexts.pairs._members import Locator, Member
from firth.relations._hearst import Statement, statements

# A lower term and its upper one.
Edge = tuple[Member, Member]

_PROPERTIES = {"kinds": "iso:broaderGeneric", "parts": "iso:broaderPartitive"}


@dataclass(frozen=True)
class Link:
    """`term` is a kind, a part or an effect of `broader`. `line` is one of the `frequency` that say so."""

    term: str
    broader: str
    frequency: int
    patterns: list[str]
    id: str
    line: str


class Taxonomy(Table[Link]):
    """A table of links, with the best attested first."""

    def __init__(self, links: Iterable[Link], relation: str, language: str) -> None:
        super().__init__(Link, links)
        self._relation = relation
        self._language = language

    def export(self, path: StrPath, base: str = "urn:firth:term:") -> None:
        """Write SKOS as Turtle. Each concept's IRI is `base` and then its term."""
        if not isinstance(base, str) or ":" not in base or quote(base, safe=":/#?=&%@+,;") != base:
            raise InputError(f"The base is an IRI such as https://example.org/terms/, not {base!r}.")
        with replacing(path) as file:
            file.writelines(f"{line}\n".encode() for line in self._turtle(base))

    def _turtle(self, base: str) -> Iterator[str]:
        def concept(term: str) -> str:
            return f"<{base}{quote(term, safe='')}>"

        yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        yield "@prefix iso: <http://purl.org/iso25964/skos-thes#> .\n"
        yield f"<{base}> a skos:ConceptScheme ."
        lower = {link.term for link in self}
        for term in sorted(lower | {link.broader for link in self}):
            label = json.dumps(term, ensure_ascii=False)
            place = "inScheme" if term in lower else "topConceptOf"
            yield f"{concept(term)} a skos:Concept ; skos:prefLabel {label}@{self._language} ; skos:{place} <{base}> ."
        for link in self:
            for name in filter(None, ("skos:broader", _PROPERTIES.get(self._relation))):
                yield f"{concept(link.term)} {name} {concept(link.broader)} ."


def links_of(
    locator: Locator, patterns: Sequence[str], *, plural_heads: bool, least: int, under: str | None
) -> list[Link]:
    """Return the links that the patterns state at `least` so often: all, or those `under` one term.

    Of two links that would close a cycle, the better attested is kept.
    """
    with stage("Reading statements"):
        stated = list(statements(locator, patterns, plural_heads=plural_heads))
    uses = Counter(term for statement in stated for term in (statement.lower, statement.upper))
    spellings = sorted(uses, key=lambda term: (uses[term], term))
    keys = dict(zip(spellings, locator.members(spellings), strict=True))
    # Spellings with the same stems are one term, which is shown in the commonest of them.
    labels = {key: term for term, key in keys.items()}
    grouped: defaultdict[Edge, list[Statement]] = defaultdict(list)
    for statement in stated:
        grouped[keys[statement.lower], keys[statement.upper]].append(statement)

    def rank(edge: Edge) -> tuple[int, int, str, str]:
        lower, upper = edge
        distinct_patterns = {statement.pattern for statement in grouped[edge]}
        return -len(distinct_patterns), -len(grouped[edge]), labels[lower], labels[upper]

    edges = without_cycles(sorted((edge for edge in grouped if len(grouped[edge]) >= least), key=rank))
    if under is not None:
        edges = _below(locator.members([under])[0], edges)
    return [_link(labels[lower], labels[upper], grouped[lower, upper]) for lower, upper in edges]


def without_cycles(edges: Iterable[Edge]) -> list[Edge]:
    """Return the edges in order, less each that would close a cycle with those before it."""
    above: defaultdict[Member, list[Member]] = defaultdict(list)
    kept = []
    for lower, upper in edges:
        if lower not in _reached(upper, above):
            above[lower].append(upper)
            kept.append((lower, upper))
    return kept


def _below(root: Member, edges: list[Edge]) -> list[Edge]:
    """Return the edges that descend from the root, level by level."""
    below: defaultdict[Member, list[Member]] = defaultdict(list)
    for lower, upper in edges:
        below[upper].append(lower)
    depths = _reached(root, below)
    return sorted((edge for edge in edges if edge[1] in depths), key=lambda edge: depths[edge[1]])


def _reached(start: Member, steps: dict[Member, list[Member]]) -> dict[Member, int]:
    """Return each node that can be reached from the start, with the fewest steps that it takes."""
    depths = {start: 0}
    waiting = [start]
    for node in waiting:
        for other in steps.get(node, ()):
            if other not in depths:
                depths[other] = depths[node] + 1
                waiting.append(other)
    return depths


def _link(term: str, broader: str, stated: list[Statement]) -> Link:
    shortest = min(stated, key=lambda statement: statement.last - statement.first)
    line = quotation(shortest.segment, shortest.first, shortest.last)
    uses = Counter(statement.pattern for statement in stated)
    patterns = sorted(uses, key=lambda pattern: (-uses[pattern], pattern))
    return Link(term, broader, len(stated), patterns, line.id, line.text)
