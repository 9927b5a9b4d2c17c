"""Pregroup types from a dependency tree.

From the root down, a head takes an adjoint for each argument, and a modifier gets the type that hands back what it
modifies. The basic types are n (a noun phrase), s (a clause), a (a predicate adjective) and p (a preposition's phrase).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from firth.phrases.grammar._derivation import Derivation, NoDerivationError, Reading
from firth.phrases.grammar._types import Simple
from firth.phrases.syntax._tree import SUBJECTS, Node, Tree, is_passive
from firth.text._english import RELATIVES

_ARGUMENTS = (*SUBJECTS, "expl", "dobj", "dative", "pobj", "pcomp", "attr", "acomp", "oprd", "ccomp", "xcomp", "agent")
_ROLES = {"nsubj": "subject", "nsubjpass": "subject", "dobj": "patient", "agent": "agent"}
_RELATIVE_ADVERBS = ("where", "when", "why")


@dataclass(frozen=True)
class _End:
    """One end of a wire. Both ends have its number and its role."""

    simple: Simple
    wire: int
    role: str = ""


def _adjoint(ends: Sequence[_End], by: int) -> list[_End]:
    return [replace(end, simple=end.simple.shifted(by)) for end in reversed(ends)]


def derivation_of(tree: Tree) -> Derivation:
    if not tree.nodes:
        raise NoDerivationError("There are no words.")
    if tree.source == "order":
        raise NoDerivationError("Without a parse, types are guessed only in English. Give --parser or --lexicon.")
    typer = _Typer()
    typer.assign(tree.root, [typer.end(_basic(tree.root))], 0)
    ends, places = [(node, end) for node in tree.nodes for end in typer.types[node]], defaultdict(list)
    for at, (_, end) in enumerate(ends):
        places[end.wire].append(at)
    opened: list[int] = []
    for at, (node, end) in enumerate(ends):
        if len(own := places[end.wire]) == 2 and at == own[0]:
            opened.append(at)
        elif opened and (opened[-1] != own[0] or not ends[opened.pop()][1].simple.cancels(end.simple)):
            raise NoDerivationError(f"The parse has links that cross at {node.word!r}, which no pregroup allows.")
    readings = [
        Reading(node.word, tuple(end.simple for end in own), node.tag, tuple(_role(node, end.role) for end in own))
        for node in tree.nodes
        for own in [typer.types[node]]
    ]
    links = sorted((own[0], own[1]) for own in places.values() if len(own) == 2)
    return Derivation(tuple(readings), tuple(links), tree.source)


def _role(node: Node, role: str) -> str:
    return role if role != "subject" else "patient" if is_passive(node) else "agent"


def _basic(node: Node) -> str:
    if node.tag in ("VERB", "AUX") or node.having("body", *SUBJECTS):
        return "s"
    if node.relation in (*SUBJECTS, "dobj", "pobj"):
        return "n"
    if any(child.at > node.at for child in node.having("pobj", "pcomp")):
        return "p"
    return "a" if node.tag == "ADJ" else "n"


class _Typer:
    def __init__(self) -> None:
        self.types: dict[Node, list[_End]] = {}
        self._wires = count()

    def end(self, base: str, order: int = 0, role: str = "") -> _End:
        return _End(Simple(base, order), next(self._wires), role)

    def _copies(self, ends: Sequence[_End]) -> list[_End]:
        return [replace(end, wire=next(self._wires)) for end in ends]

    def assign(self, node: Node, ends: list[_End], core: int, gap: Node | None = None) -> None:
        """Type a constituent that is to reduce to `ends`, of which number `core` is its own basic type.

        With a `gap`, the last of them stands for an argument that this word or one below it lacks.
        """
        if node.relation == "conj" and node.having("body"):
            conjunct = ends[len(ends) // 2 :]
            body = self._copies(conjunct)
            self.assign(node.having("body")[0], body, core - len(conjunct))
            ends = ends + _adjoint(body, -1)
        for child in self._outermost_first(node):
            carried = []
            if gap and child is not gap and gap in child.below():
                if child.at < node.at or ends[-1].role != "gap" or core == len(ends) - 1:
                    raise NoDerivationError(f"The place that {gap.word!r} stands for is not at the end of its clause.")
                carried = [ends.pop()]
            ends, core = self._attach(node, child, ends, core, carried, gap if carried else None)
        role = _ROLES.get(gap.relation, "") if gap and gap in node.children else ""
        self.types[node] = [replace(end, role=role) if end.role == "gap" else end for end in ends]

    def _outermost_first(self, node: Node) -> list[Node]:
        """A verb takes its objects before its subject, and a noun its determiner before what follows."""
        children = [child for child in node.children if child not in self.types]
        left, right = [c for c in children if c.at < node.at], [c for c in reversed(children) if c.at > node.at]
        return left + right if _basic(node) == "s" else right + left

    def _attach(
        self, head: Node, child: Node, ends: list[_End], core: int, carried: list[_End], gap: Node | None
    ) -> tuple[list[_End], int]:
        """Type a dependent, and give the type that the head must have before it."""
        if child.relation in (*_ARGUMENTS, "body"):
            argument = [self.end(_basic(child), role=_ROLES.get(child.relation, ""))]
            self.assign(child, [replace(argument[0], role=""), *carried], 0, gap)
            if child.at < head.at:
                return _adjoint(argument, 1) + ends, core + 1
            return ends + _adjoint(argument, -1), core
        if child.at < head.at:
            inner = self._copies(outer := ends[: core + 1])
            self.assign(child, outer + _adjoint(inner, -1), core)
            return inner + ends[core + 1 :], core
        conjunct = (child.having("body") or [child])[0]
        start = 0 if child.relation == "conj" and not conjunct.having("expl", *SUBJECTS) else core
        inner = self._copies(outer := ends[start:])
        own, own_core = _adjoint(inner, 1) + outer + carried, len(inner) + core - start
        if gap and child.relation == "conj":
            raise NoDerivationError(f"{gap.word!r} stands for a part of only one conjunct.")
        if gap or child.relation != "relcl" or not self._relative(child, own):
            self.assign(child, own, own_core, gap)
        return ends[:start] + inner, core

    def _relative(self, verb: Node, ends: list[_End]) -> bool:
        """If a relative pronoun opens the clause, it takes the rest of the clause as its argument."""
        pronoun, clause = min(verb.below(), key=lambda node: node.at), self.end("s")
        if pronoun is verb or pronoun.children or pronoun.key not in (*RELATIVES, *_RELATIVE_ADVERBS):
            return False
        body, core, gap = [clause], 0, None
        if pronoun.relation in SUBJECTS and pronoun.head is verb:
            body, core = [self.end("n", 1, "subject"), clause], 1
        elif pronoun.relation in _ARGUMENTS:
            body, gap = [clause, self.end("n", -1, "gap")], pronoun
        self.types[pronoun] = ends + _adjoint(body, -1)
        self.assign(verb, body, core, gap)
        return True
