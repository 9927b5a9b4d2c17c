"""Pregroup types from a dependency tree.

From the root down, a head takes an adjoint for each argument, and a modifier gets the type that hands back what it
modifies. The basic types are n (a noun phrase), s (a clause), a (a predicate adjective) and p (a preposition's phrase).

Each simple type is made as one end of a numbered wire, so the links need no search: they are the wires with two ends.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from firth.phrases.grammar._derivation import Derivation, NoDerivationError, Reading
from firth.phrases.grammar._types import LEFT, RIGHT, SimpleType
from firth.phrases.syntax._tree import SUBJECTS, Node, Tree, is_passive
from firth.text._english import RELATIVES

_ARGUMENTS = (*SUBJECTS, "expl", "dobj", "dative", "pobj", "pcomp", "attr", "acomp", "oprd", "ccomp", "xcomp", "agent")
# A subject becomes an agent or a patient once the voice of its verb is known.
_ROLE_OF_RELATION = {"nsubj": "subject", "nsubjpass": "subject", "dobj": "patient", "agent": "agent"}
_RELATIVE_OPENERS = (*RELATIVES, "where", "when", "why")


@dataclass(frozen=True)
class _WireEnd:
    """One end of a wire. Its `role` is that of the argument which the wire carries, or `gap` for a missing one."""

    simple: SimpleType
    wire: int
    role: str = ""

    def with_role(self, role: str) -> "_WireEnd":
        return _WireEnd(self.simple, self.wire, role)


class _Goal(NamedTuple):
    """The type that a constituent must reduce to. Number `core` of its `ends` is the constituent's basic type."""

    ends: list[_WireEnd]
    core: int


def derivation_of(tree: Tree) -> Derivation:
    """Return the one derivation that follows the tree, or raise `NoDerivationError` with the reason why none does."""
    if not tree.nodes:
        raise NoDerivationError("There are no words.")
    if tree.source == "order":
        raise NoDerivationError("Without a parse, types are guessed only in English. Give --parser or --lexicon.")
    typer = _TreeTyper()
    typer.assign(tree.root, _Goal([typer.new_end(_basic_type(tree.root))], core=0))
    links = _links([(node, end) for node in tree.nodes for end in typer.types[node]])
    readings = [_reading(node, typer.types[node]) for node in tree.nodes]
    return Derivation(tuple(readings), tuple(links), tree.source)


def _links(ends: list[tuple[Node, _WireEnd]]) -> list[tuple[int, int]]:
    """Return the places of the two ends of each wire. They must nest as brackets do, and each pair must cancel."""
    places_by_wire = defaultdict(list)
    for place, (_, end) in enumerate(ends):
        places_by_wire[end.wire].append(place)
    opened: list[_WireEnd] = []
    for place, (node, end) in enumerate(ends):
        places = places_by_wire[end.wire]
        if len(places) == 2 and place == places[0]:
            opened.append(end)
        elif opened:
            innermost = opened.pop()
            if innermost.wire != end.wire or not innermost.simple.cancels(end.simple):
                raise NoDerivationError(f"The parse has links that cross at {node.word!r}, which no pregroup allows.")
    return sorted((places[0], places[1]) for places in places_by_wire.values() if len(places) == 2)


def _reading(node: Node, ends: list[_WireEnd]) -> Reading:
    roles = [end.role for end in ends]
    if "subject" in roles:
        subject_role = "patient" if is_passive(node) else "agent"
        roles = [subject_role if role == "subject" else role for role in roles]
    return Reading(node.word, tuple(end.simple for end in ends), node.tag, tuple(roles))


def _basic_type(node: Node) -> str:
    """Return the basic type of the constituent that the node heads."""
    if node.tag in ("VERB", "AUX") or node.dependents("body", *SUBJECTS):
        return "s"
    if node.relation in (*SUBJECTS, "dobj", "pobj"):
        return "n"
    if any(child.position > node.position for child in node.dependents("pobj", "pcomp")):
        return "p"
    return "a" if node.tag == "ADJ" else "n"


def _adjoint(ends: Sequence[_WireEnd], side: int) -> list[_WireEnd]:
    """Return the other ends of the same wires, as they must be to cancel these from that side."""
    return [_WireEnd(end.simple.adjoint(side), end.wire, end.role) for end in reversed(ends)]


class _TreeTyper:
    """Fills in `types`, from the root down.

    A `gap` is a relative pronoun whose argument is missing further on, as the object is in *dogs that men own*. The
    last end of the goal then stands for that argument, and is `carried` down to the word that lacks it.
    """

    def __init__(self) -> None:
        self.types: dict[Node, list[_WireEnd]] = {}
        self._wires = count()

    def new_end(self, base: str, order: int = 0, role: str = "") -> _WireEnd:
        """Return the first end of a new wire."""
        return _WireEnd(SimpleType(base, order), next(self._wires), role)

    def _on_new_wires(self, ends: Sequence[_WireEnd]) -> list[_WireEnd]:
        return [_WireEnd(end.simple, next(self._wires), end.role) for end in ends]

    def assign(self, node: Node, goal: _Goal, gap: Node | None = None) -> None:
        """Type the node and all below it, so that together they reduce to the goal."""
        body = node.first_dependent("body") if node.relation == "conj" else None
        if body:
            goal = self._assign_conjunct(body, goal)
        for child in self._outermost_first(node):
            if gap and child is not gap and gap in child.subtree():
                *ends, carried = goal.ends
                if child.position < node.position or carried.role != "gap" or goal.core == len(ends):
                    raise NoDerivationError(f"The place that {gap.word!r} stands for is not at the end of its clause.")
                goal = self._assign_dependent(node, child, _Goal(ends, goal.core), [carried], gap)
            else:
                goal = self._assign_dependent(node, child, goal, [], None)
        gap_role = _ROLE_OF_RELATION.get(gap.relation, "") if gap and gap in node.children else ""
        self.types[node] = [end.with_role(gap_role) if end.role == "gap" else end for end in goal.ends]

    def _outermost_first(self, node: Node) -> list[Node]:
        """Return the children that have no type yet, in the reverse of the order in which the node takes them.

        A verb takes its objects before its subject, and a noun takes its determiner before what follows.
        """
        children = [child for child in node.children if child not in self.types]
        left = [child for child in children if child.position < node.position]
        right = [child for child in reversed(children) if child.position > node.position]
        return left + right if _basic_type(node) == "s" else right + left

    def _assign_conjunct(self, conjunct: Node, goal: _Goal) -> _Goal:
        """Type what follows a conjunction whose goal is Xʳ·X, and return the conjunction's new goal, Xʳ·X·Xˡ."""
        ends = self._on_new_wires(goal.ends[len(goal.ends) // 2 :])
        self.assign(conjunct, _Goal(ends, goal.core - len(ends)))
        return _Goal(goal.ends + _adjoint(ends, LEFT), goal.core)

    def _assign_dependent(
        self, head: Node, child: Node, goal: _Goal, carried: list[_WireEnd], gap: Node | None
    ) -> _Goal:
        """Type a dependent, and return the goal that the head must meet without it."""
        is_before = child.position < head.position
        if child.relation in _ARGUMENTS or child.relation == "body":
            argument = self.new_end(_basic_type(child))
            self.assign(child, _Goal([argument, *carried], core=0), gap)
            wanted = [argument.with_role(_ROLE_OF_RELATION.get(child.relation, ""))]
            if is_before:
                return _Goal(_adjoint(wanted, RIGHT) + goal.ends, goal.core + 1)
            return _Goal(goal.ends + _adjoint(wanted, LEFT), goal.core)
        if is_before:
            return self._assign_modifier_before(child, goal)
        return self._assign_modifier_after(child, goal, carried, gap)

    def _assign_modifier_before(self, modifier: Node, goal: _Goal) -> _Goal:
        """Give the modifier X·Xˡ, where X is the head's goal as far as its core, and return the head's new goal."""
        outer = goal.ends[: goal.core + 1]
        inner = self._on_new_wires(outer)
        self.assign(modifier, _Goal(outer + _adjoint(inner, LEFT), goal.core))
        return _Goal(inner + goal.ends[goal.core + 1 :], goal.core)

    def _assign_modifier_after(self, modifier: Node, goal: _Goal, carried: list[_WireEnd], gap: Node | None) -> _Goal:
        """Give the modifier Xʳ·X, where X is the head's goal from its core on, and return the head's new goal."""
        start = goal.core
        if modifier.relation == "conj":
            if gap:
                raise NoDerivationError(f"{gap.word!r} stands for a part of only one conjunct.")
            conjunct = modifier.first_dependent("body") or modifier
            if not conjunct.dependents("expl", *SUBJECTS):
                # It shares the head's subject, so X takes that in too.
                start = 0
        outer = goal.ends[start:]
        inner = self._on_new_wires(outer)
        modifier_goal = _Goal(_adjoint(inner, RIGHT) + outer + carried, len(inner) + goal.core - start)
        pronoun = _relative_pronoun(modifier) if modifier.relation == "relcl" and not gap else None
        if pronoun:
            self._assign_relative_clause(pronoun, modifier, modifier_goal)
        else:
            self.assign(modifier, modifier_goal, gap)
        return _Goal(goal.ends[:start] + inner, goal.core)

    def _assign_relative_clause(self, pronoun: Node, verb: Node, goal: _Goal) -> None:
        """Type the pronoun so that it meets the goal, and takes the rest of the clause as its argument."""
        sentence = self.new_end("s")
        gap = None
        if pronoun.relation in SUBJECTS and pronoun.head is verb:
            clause = _Goal([self.new_end("n", RIGHT, "subject"), sentence], core=1)
        elif pronoun.relation in _ARGUMENTS:
            clause = _Goal([sentence, self.new_end("n", LEFT, "gap")], core=0)
            gap = pronoun
        else:
            clause = _Goal([sentence], core=0)
        self.types[pronoun] = goal.ends + _adjoint(clause.ends, LEFT)
        self.assign(verb, clause, gap)


def _relative_pronoun(verb: Node) -> Node | None:
    """Return the first word of the verb's clause if it is a lone relative pronoun or adverb, or else None."""
    first = min(verb.subtree(), key=lambda node: node.position)
    if first is verb or first.children or first.key not in _RELATIVE_OPENERS:
        return None
    return first
