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
from firth.contexts._parse import Graph, members_of_runs
from firth.contexts._parse_scheme import RENAMED
from firth.contexts._term_text import TermText

MAX_LENGTH = 4
# Padó and Lapata's ranks, from the obliqueness hierarchy. Other relations have 1.
_RANKS = {"nsubj": 5, "obj": 4, "iobj": 3, "obl": 3, "prep": 3, "poss": 2}
_MOST_RELATIONS_NAMED = 60


def _links_matching(graph: Graph, patterns: Sequence[str] | None) -> Array:
    """Return for each kind of link whether any of the patterns names it, and note a pattern that names none.

    `obj` is both ways, and `obj-of` only up to the head. None names every link.
    """
    names = graph.link_names
    if patterns is None:
        return np.ones(len(names), bool)
    is_named = np.zeros(len(names), bool)
    for pattern in patterns:
        matches = [fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}-of") for name in names]
        if not any(matches):
            _note_unknown_relation(graph, pattern)
        is_named |= matches
    return is_named


def _note_unknown_relation(graph: Graph, pattern: str) -> None:
    known = sorted({"prep_*" if name.startswith("prep_") else name for name in graph.relations if name})
    advice = f" Here that is {RENAMED[pattern]}." if RENAMED.get(pattern) in known else ""
    note(f"No parse has the relation {pattern!r}.{advice} There are: {some(known, _MOST_RELATIONS_NAMED)}.")


def _rank_of(link_name: str) -> int:
    relation = link_name.removesuffix("-of").partition("_")[0]  # Every prep_… ranks as prep.
    return _RANKS.get(relation, 1)


@dataclass(frozen=True)
class Paths(Context):
    r"""The words up to `length` links away in a parse (Padó and Lapata).

    - `relations`: follow only these links; `*` is a wildcard.
    - `select`: count only these paths, such as `obj-of.nsubj`, from an object to its verb's subject.
    - `labelled`: the path is part of the context.
    - `weight`: a path counts 1 (`plain`), 1 / its `length`, or the highest `rank` among its links: 5 for a
      subject, 4 an object, 3 an oblique, 2 a possessor, else 1.
    - `raw`: keep the parser's own trees and labels.
    - `max_contexts`: only this many of the commonest words are contexts.

    The corpus must have parses, from CoNLL-U or from spaCy.

    >>> import firth, pathlib
    >>> parse = ["1 Dogs _ _ _ _ 2 nsubj _ _", "2 chase _ _ _ _ 0 root _ _", "3 cats _ _ _ _ 2 obj _ _"]
    >>> _ = pathlib.Path("a.conllu").write_text("\n".join(parse).replace(" ", "\t"))
    >>> corpus = firth.Corpus.build("chase.firth", "a.conllu", space=False)
    >>> counts = corpus.count(firth.contexts.Paths(2, labelled=True), targets=["cats"])
    >>> {counts.columns[column]: float(n) for column, n in zip(counts.matrix.indices, counts.matrix.data)}
    {'chase|obj-of': 1.0, 'dogs|obj-of.nsubj': 0.5}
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
        for path in self.select or ():
            if path.count(".") >= self.length:
                raise InputError(f"The path {path} is longer than the length, {self.length}.")

    @property
    def bytes_per_token(self) -> int:
        """Internal: see `Context`."""
        return 100 * self.length

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. If paths are `labelled`, a slot is a path."""
        graph = text.graph(raw=self.raw)
        term_ids = text.stream.ids
        link_names = graph.link_names
        is_followed = _links_matching(graph, self.relations)
        selected_links = {link for path in self.select or () for link in path.split(".")}
        _links_matching(graph, sorted(selected_links))  # Only for its notes, which point out typing mistakes.
        link_ranks = np.array([_rank_of(name) for name in link_names])
        # A path is a number whose digits are its links, plus one. The last link is the lowest digit.
        base = len(link_names) + 1

        def path_name(path: int) -> str:
            names = []
            while path:
                path, digit = divmod(path, base)
                names.append(link_names[digit - 1])
            return ".".join(reversed(names))

        def is_selected(path: int) -> bool:
            name = path_name(path)
            return any(fnmatchcase(name, pattern) for pattern in self.select or ())

        def batches(positions: Array) -> Iterator[EventBatch]:
            # These arrays have an entry for each walk so far. A step branches a walk along every link but the way back.
            origins = np.arange(len(positions))
            here = positions
            previous = np.full(len(positions), -1)
            paths = np.zeros(len(positions), np.int64)
            ranks = np.zeros(len(positions), np.int64)
            for length in range(1, self.length + 1):
                walks, arrivals, links = graph.follow(here)
                goes_on = is_followed[links] & (arrivals != previous[walks])
                walks = walks[goes_on]
                arrivals = arrivals[goes_on]
                links = links[goes_on]
                origins = origins[walks]
                previous = here[walks]
                here = arrivals
                paths = paths[walks] * base + links + 1
                ranks = np.maximum(ranks[walks], link_ranks[links])

                is_counted = here < len(term_ids)  # A path may pass through a stop word, but not end on one.
                if self.select is not None:
                    selected_paths = [path for path in np.unique(paths).tolist() if is_selected(path)]
                    is_counted &= np.isin(paths, selected_paths)
                partners = here[is_counted]
                yield EventBatch(
                    origins=origins[is_counted],
                    partners=partners,
                    contexts=term_ids[partners],
                    slots=paths[is_counted] if self.labelled else np.zeros(len(partners), np.int64),
                    weights=self._weights(length, ranks[is_counted]),
                )

        return Events(
            batches,
            context_labels=text.stream.labels[: self.max_contexts],
            per_token=3**self.length,
            slot_count=base**self.length if self.labelled else 1,
            slot_name=path_name,
            slots_matter=self.labelled,
        )

    def _weights(self, length: int, ranks: Array) -> Array:
        """Return what each of some paths of one length counts, given the highest rank among its links."""
        if self.weight == "rank":
            return ranks
        return np.full(len(ranks), 1 / length if self.weight == "length" else 1)


@dataclass(frozen=True)
class Dependencies(Context):
    r"""Grammatical relations: *goal* in *scored the first goal* has `first|amod` and `scored|obj-of`.

    These are `Paths` of one link, and the settings are as there. A relation that ends in `-of` leads up to the head.

    >>> import firth, pathlib
    >>> parse = ["1 Dogs _ _ _ _ 2 nsubj _ _", "2 chase _ _ _ _ 0 root _ _", "3 cats _ _ _ _ 2 obj _ _"]
    >>> _ = pathlib.Path("a.conllu").write_text("\n".join(parse).replace(" ", "\t"))
    >>> corpus = firth.Corpus.build("chase.firth", "a.conllu", space=False)
    >>> corpus.count(firth.contexts.Dependencies()).columns
    ['cats|obj', 'chase|nsubj-of', 'chase|obj-of', 'dogs|nsubj']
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
    def bytes_per_token(self) -> int:
        """Internal: see `Context`."""
        return 110

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. If they are `labelled`, a slot is a relation."""
        return Paths(1, **asdict(self)).events(text)


@dataclass(frozen=True)
class Triples(Context):
    r"""A subject–verb–object tensor: a word in the `role` has the other two as its context.

    In *dogs chase cats*, the verb has `dogs|cats`, the subject `chase|cats` and the object `chase|dogs`.

    >>> import firth, pathlib
    >>> parse = ["1 Dogs _ _ _ _ 2 nsubj _ _", "2 chase _ _ _ _ 0 root _ _", "3 cats _ _ _ _ 2 obj _ _"]
    >>> _ = pathlib.Path("a.conllu").write_text("\n".join(parse).replace(" ", "\t"))
    >>> corpus = firth.Corpus.build("chase.firth", "a.conllu", space=False)
    >>> corpus.count(firth.contexts.Triples("subject")).columns
    ['chase|cats']
    """

    _spec = "triple"

    role: Literal["verb", "subject", "object"] = "verb"

    def __post_init__(self) -> None:
        self.check_choice("role", ("verb", "subject", "object"))

    @property
    def bytes_per_token(self) -> int:
        """Internal: see `Context`."""
        return 110

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. Of the other two words, the first is the context and the second is its slot."""
        term_ids = text.stream.ids
        labels = text.stream.labels
        subjects, verbs, objects = _triples(text)
        in_role, context_positions, slot_positions = {
            "verb": (verbs, subjects, objects),
            "subject": (subjects, verbs, objects),
            "object": (objects, verbs, subjects),
        }[self.role]
        # Group the triples by the position of the word in the role.
        order = np.argsort(in_role, kind="stable")
        offsets = offsets_of(np.bincount(in_role, minlength=len(term_ids)))
        partner_of_triple = context_positions[order]
        slot_of_triple = term_ids[slot_positions[order]]
        rare = len(labels)

        def batches(positions: Array) -> Iterator[EventBatch]:
            origins, triples = members_of_runs(offsets, positions)
            partners = partner_of_triple[triples]
            slots = slot_of_triple[triples]
            # A rare word has no name to give a slot, so its triple counts only towards the totals.
            contexts = np.where(slots < rare, term_ids[partners], rare)
            yield EventBatch(origins, partners, contexts, slots, weights=np.ones(len(origins)))

        return Events(
            batches,
            context_labels=labels,
            per_token=1,
            slot_count=rare + 1,
            slot_name=labels.__getitem__,
            slots_matter=True,
        )


def _triples(text: TermText) -> tuple[Array, Array, Array]:
    """Return the positions of each subject, verb and object that go together, where none is a stop word."""
    graph = text.graph(raw=False)
    link_names = np.array(graph.link_names)
    object_links = np.flatnonzero((link_names == "obj-of")[graph.links])
    objects = np.searchsorted(graph.offsets, object_links, "right") - 1
    verbs = graph.neighbours[object_links]
    pairs, neighbours, links = graph.follow(verbs)
    is_subject = (link_names == "nsubj")[links]
    triples = np.array([neighbours, verbs[pairs], objects[pairs]])[:, is_subject]
    has_no_stop_word = (triples < len(text.stream.ids)).all(axis=0)
    subjects, verbs, objects = triples[:, has_no_stop_word]
    return subjects, verbs, objects
