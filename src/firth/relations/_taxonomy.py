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
from firth.contexts._evidence import quotation
from firth.contexts.pairs._members import Locator, Member
from firth.relations._hearst import Statement, statements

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
    """Links, with the best attested first."""

    def __init__(self, links: Iterable[Link], relation: str, language: str) -> None:
        super().__init__(Link, links)
        self._relation, self._language = relation, language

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
            label, place = json.dumps(term, ensure_ascii=False), "inScheme" if term in lower else "topConceptOf"
            yield f"{concept(term)} a skos:Concept ; skos:prefLabel {label}@{self._language} ; skos:{place} <{base}> ."
        for link in self:
            for name in filter(None, ("skos:broader", _PROPERTIES.get(self._relation))):
                yield f"{concept(link.term)} {name} {concept(link.broader)} ."


def links_of(
    locator: Locator, patterns: Sequence[str], *, plural_heads: bool, least: int, under: str | None
) -> list[Link]:
    """The better attested of two links that would close a cycle is kept."""
    with stage("Reading statements"):
        found = list(statements(locator, patterns, plural_heads=plural_heads))
    uses = Counter(term for statement in found for term in (statement.lower, statement.upper))
    spellings = sorted(uses, key=lambda term: (uses[term], term))
    keys = dict(zip(spellings, locator.members(spellings), strict=True))
    labels = {key: term for term, key in keys.items()}
    grouped: defaultdict[tuple[Member, Member], list[Statement]] = defaultdict(list)
    for statement in found:
        grouped[keys[statement.lower], keys[statement.upper]].append(statement)
    ranked = sorted(
        (edge for edge, own in grouped.items() if len(own) >= least),
        key=lambda edge: (
            -len({s.pattern for s in grouped[edge]}),
            -len(grouped[edge]),
            *map(labels.__getitem__, edge),
        ),
    )
    edges = without_cycles(ranked)
    if under is not None:
        edges = _below(locator.members([under])[0], edges)
    return [_link(labels[lower], labels[upper], grouped[lower, upper]) for lower, upper in edges]


def without_cycles(edges: Iterable[tuple[Member, Member]]) -> list[tuple[Member, Member]]:
    above: defaultdict[Member, list[Member]] = defaultdict(list)
    kept = []
    for lower, upper in edges:
        if lower not in _reached(upper, above):
            above[lower].append(upper)
            kept.append((lower, upper))
    return kept


def _below(root: Member, edges: list[tuple[Member, Member]]) -> list[tuple[Member, Member]]:
    """The root's own links first."""
    below: defaultdict[Member, list[Member]] = defaultdict(list)
    for lower, upper in edges:
        below[upper].append(lower)
    depths = _reached(root, below)
    return sorted((edge for edge in edges if edge[1] in depths), key=lambda edge: depths[edge[1]])


def _reached(start: Member, steps: dict[Member, list[Member]]) -> dict[Member, int]:
    """With how many steps each takes."""
    depths, waiting = {start: 0}, [start]
    for node in waiting:
        for other in steps.get(node, ()):
            if other not in depths:
                depths[other] = depths[node] + 1
                waiting.append(other)
    return depths


def _link(term: str, broader: str, found: list[Statement]) -> Link:
    shortest = min(found, key=lambda statement: statement.last - statement.first)
    line, patterns = quotation(shortest.segment, shortest.first, shortest.last), Counter(s.pattern for s in found)
    return Link(term, broader, len(found), sorted(patterns, key=lambda p: (-patterns[p], p)), line.id, line.text)
