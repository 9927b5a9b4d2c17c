"""Words as the contexts of the words that they are linked to in a parse."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from fnmatch import fnmatchcase
from typing import Literal

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._report import note, some
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._parse import RENAMED, Graph
from firth.contexts._text import TermText

MAX_LENGTH = 4
# Padó and Lapata's ranks, from the obliqueness hierarchy. Other relations have 1.
_RANKS = {"nsubj": 5, "obj": 4, "iobj": 3, "obl": 3, "prep": 3, "poss": 2}


def chosen_links(graph: Graph, relations: Sequence[str] | None) -> Array:
    """Which kinds of link any of the patterns names. `obj` is both ways, and `obj-of` only up to the head."""
    names = graph.link_names
    chosen = np.full(len(names), relations is None)
    for pattern in relations or ():
        matches = [fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}-of") for name in names]
        if not any(matches):
            known = sorted({"prep_*" if name.startswith("prep_") else name for name in graph.relations if name})
            advice = f" Here that is {RENAMED[pattern]}." if RENAMED.get(pattern) in known else ""
            note(f"No parse has the relation {pattern!r}.{advice} There are: {some(known, 60)}.")
        chosen |= matches
    return chosen


@dataclass(frozen=True)
class Paths(Context):
    """The words up to `length` links away in a parse (Padó and Lapata).

    - `relations`: follow only these links; `*` is a wildcard.
    - `select`: count only these paths, such as `obj-of.nsubj`, from an object to its verb's subject.
    - `labelled`: the path is part of the context.
    - `weight`: a path counts 1 (`plain`), 1 / its `length`, or the highest `rank` among its links: 5 for a
      subject, 4 an object, 3 an oblique, 2 a possessor, else 1.
    - `raw`: keep the parser's own trees and labels.
    - `max_contexts`: only this many of the commonest words are contexts.
    """

    _spec = "path"

    length: int = 2
    _: KW_ONLY
    relations: Sequence[str] | None = None
    select: Sequence[str] | None = None
    labelled: bool = False
    weight: Literal["plain", "length", "rank"] = "length"
    raw: bool = False
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        self.check_number("length", 1, MAX_LENGTH, whole=True)
        self.check_words("relations")
        self.check_words("select")
        self.check_flags("labelled", "raw")
        self.check_choice("weight", ("plain", "length", "rank"))
        self.check_number("max_contexts", 1, whole=True, optional=True)
        if longer := [path for path in self.select or () if path.count(".") >= self.length]:
            raise InputError(f"The path {longer[0]} is longer than the length, {self.length}.")

    @property
    def _memory(self) -> int:
        return 100 * self.length

    def _events(self, text: TermText) -> Events:
        graph, ids = text.graph(raw=self.raw), text.stream.ids
        names, is_followed = graph.link_names, chosen_links(graph, self.relations)
        chosen_links(graph, sorted({link for path in self.select or () for link in path.split(".")}))  # Notes typos.
        ranks = np.array([_RANKS.get(name.removesuffix("-of").partition("_")[0], 1) for name in names])
        # A path is a number whose digits are its links, plus one.
        base = len(names) + 1

        def path_name(path: int) -> str:
            return ".".join(names[digit - 1] for n in range(self.length)[::-1] if (digit := path // base**n % base))

        def at(positions: Array) -> Iterator[EventBatch]:
            which, here, before = np.arange(len(positions)), positions, np.full(len(positions), -1)
            paths = rank = np.zeros(len(positions), np.int64)
            for length in range(1, self.length + 1):
                walk, there, links = graph.follow(here)
                goes_on = is_followed[links] & (there != before[walk])
                walk, there, links = walk[goes_on], there[goes_on], links[goes_on]
                which, here, before = which[walk], there, here[walk]
                paths, rank = paths[walk] * base + links + 1, np.maximum(rank[walk], ranks[links])
                counts = here < len(ids)  # A path may pass through a stop word, but not end on one.
                if self.select is not None:
                    distinct = np.unique(paths).tolist()
                    wanted = [p for p in distinct if any(fnmatchcase(path_name(p), s) for s in self.select)]
                    counts &= np.isin(paths, wanted)
                weights = (
                    rank if self.weight == "rank" else np.full(len(here), 1 / length if self.weight == "length" else 1)
                )
                ends = here[counts]
                yield EventBatch(which[counts], ends, ids[ends], paths[counts] * self.labelled, weights[counts])

        slots = base**self.length if self.labelled else 1
        return Events(at, text.stream.labels[: self.max_contexts], 3**self.length, slots, path_name, self.labelled)


@dataclass(frozen=True)
class Dependencies(Context):
    """Grammatical relations: *goal* in *scored the first goal* has `first|amod` and `scored|obj-of`.

    The settings are as for `Paths`.
    """

    _spec = "dependency"

    relations: Sequence[str] | None = None
    _: KW_ONLY
    labelled: bool = True
    raw: bool = False
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        self.check_words("relations")
        self.check_flags("labelled", "raw")
        self.check_number("max_contexts", 1, whole=True, optional=True)

    @property
    def _memory(self) -> int:
        return 110

    def _events(self, text: TermText) -> Events:
        return Paths(1, **asdict(self))._events(text)


@dataclass(frozen=True)
class Triples(Context):
    """A subject–verb–object tensor: a word in the `role` has the other two as its context.

    In *dogs chase cats*, the verb has `dogs|cats`, the subject `chase|cats` and the object `chase|dogs`.
    """

    _spec = "triple"

    role: Literal["verb", "subject", "object"] = "verb"

    def __post_init__(self) -> None:
        self.check_choice("role", ("verb", "subject", "object"))

    @property
    def _memory(self) -> int:
        return 110

    def _events(self, text: TermText) -> Events:
        ids, labels = text.stream.ids, text.stream.labels
        subjects, verbs, objects = triples(text)
        roles = {"verb": (verbs, subjects, objects), "subject": (subjects, verbs, objects)}
        own, second, third = roles.get(self.role, (objects, verbs, subjects))
        # As a graph from each position to the numbers of its triples.
        order = np.argsort(own, kind="stable")
        members = Graph(offsets_of(np.bincount(own, minlength=len(ids))), second[order], ids[third[order]], [])

        def at(positions: Array) -> Iterator[EventBatch]:
            which, partners, slots = members.follow(positions)
            contexts = np.where(slots < len(labels), ids[partners], len(labels))
            yield EventBatch(which, partners, contexts, slots, np.ones(len(which)))

        return Events(at, labels, 1, len(labels) + 1, labels.__getitem__, slots_matter=True)


def triples(text: TermText) -> tuple[Array, Array, Array]:
    """The positions of each subject, verb and object that go together."""
    graph, size = text.graph(raw=False), len(text.stream.ids)
    names = np.array(graph.link_names)
    up = np.flatnonzero((names == "obj-of")[graph.links])
    objects, verbs = np.searchsorted(graph.offsets, up, "right") - 1, graph.neighbours[up]
    which, subjects, links = graph.follow(verbs)
    found = np.array([subjects, verbs[which], objects[which]])[:, (names == "nsubj")[links]]
    subjects, verbs, objects = found[:, (found < size).all(axis=0)]
    return subjects, verbs, objects
