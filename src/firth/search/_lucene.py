"""Lucene's syntax, parsed by luqum, as a query over one collection."""

import os
import re
import threading
from dataclasses import replace
from typing import Any

from luqum import tree
from luqum.exceptions import ParseError
from luqum.thread import parse

from firth._base._errors import InputError
from firth._base._report import note, some
from firth.corpus._columns import column_names, meant
from firth.search import _filters
from firth.search._query import (
    MAX_BOOST,
    MAX_DEPTH,
    MAX_SLOP,
    Everything,
    Filter,
    Fuzzy,
    Group,
    Node,
    QueryText,
    Slot,
    Wildcard,
)
from firth.search._reader import QueryReader, UnreadableError
from firth.text._characters import is_unspaced
from firth.text._fold import fold

# luqum's parser keeps its stacks in one shared object.
_parsing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_parsing.acquire, after_in_parent=_parsing.release, after_in_child=_parsing.release)

_QUOTES = str.maketrans("“”„«»＂", '""""""')
_KEPT = r'(?P<kept>\\.|"(?:[^\\"]|\\.)*")'
# Lucene's operators that luqum lacks, and what is punctuation because nothing is joined to it.
_SYMBOLS = re.compile(rf"{_KEPT}|(?<![^\s(:])(?:&&|\|\||!(?=[\w(\"])|'+|[-+<>~^]+(?!\S)|-{{2,}})", re.DOTALL)
_MEANINGS = {"&&": "AND", "||": "OR", "!": "-"}
_BARE_BOOST = re.compile(rf"{_KEPT}|\^(?![\d.])", re.DOTALL)
_WILDCARD = re.compile(r"(?<!\\)[*?]")


class Translator:
    """Unless it is `strict`, a question mark that ends a word is a question's."""

    def __init__(self, reader: QueryReader, strict: bool) -> None:
        self._reader, self._strict, self._query = reader, strict, ""
        self._collection = reader.collection

    def read(self, query: str) -> Node:
        def meaning(match: re.Match[str]) -> str:
            return match["kept"] or _MEANINGS.get(match[0], " " * len(match[0]))

        self._query = _SYMBOLS.sub(meaning, re.sub(r"\s", " ", query).translate(_QUOTES))
        if bare := next((m for m in _BARE_BOOST.finditer(self._query) if not m["kept"]), None):
            raise self._fault("^ needs a number from 0 up", bare.start())
        if not self._query.strip():
            return Group()
        try:
            with _parsing:
                parsed = parse(self._query)
        except ParseError as error:
            place = re.search(r"at position (\d+)!?$", str(error))
            at = int(place[1]) if place else len(self._query.rstrip())
            rest = self._query[at:].split()
            problem = f"{rest[0][:20]!r} is out of place" if rest else "It ends too soon"
            raise self._fault("A quotation is not closed" if rest and rest[0][0] == '"' else problem, at) from None
        except (ValueError, ArithmeticError):
            raise UnreadableError("A number after ~ or ^ cannot be read.") from None
        return self._group([parsed], None, 0) or Group()

    def _fault(self, problem: str, at: int) -> UnreadableError:
        start = max(0, at - 60)
        return UnreadableError(
            f"{problem}, at character {at + 1}.\n{self._query[start : at + 40]}\n{' ' * (at - start)}^"
        )

    def _node(self, item: Any, field: str | None, depth: int) -> Node | None:
        """None for what holds no word."""
        if depth > MAX_DEPTH:
            raise InputError(f"A query may be nested up to {MAX_DEPTH} deep.")
        is_column = field is not None and field not in self._collection.weights
        match item:
            case tree.Prohibit(a=tree.Word(value=number)) if is_column and re.fullmatch(r"[\d.]+", number):
                return self._value(f"-{number}", field)
            case tree.UnknownOperation():
                return self._group(item.children, field, depth)
            case tree.AndOperation():
                return self._group([item], field, depth)
            case tree.BaseGroup():
                return self._group(item.children, field, depth + 1)
            case tree.Plus() | tree.Prohibit() | tree.Not():
                return self._group([item], field, depth + 1)
            case tree.OrOperation():
                return self._group(item.children, field, depth, alternatives=True)
            case tree.SearchField():
                return self._in_field(item, field, depth + 1)
            case tree.Boost():
                if item.force > MAX_BOOST:
                    raise InputError(f"A boost may be up to {MAX_BOOST:,}.")
                inner = self._node(item.expr, field, depth + 1)
                return inner and Group(should=(inner,), boost=float(item.force))
            case tree.Range() | tree.OpenRange():
                if not is_column:
                    raise self._fault("A range needs a metadata column, as in year:[1900 TO 1950]", item.pos)
                return _filters.in_range(str(field), *_bounds(item))
            case tree.Regex():
                raise self._fault("Regular expressions are not read; use * and ?", item.pos)
            case tree.BaseApprox() if item.term.tail or is_column:
                raise self._fault("~ must directly follow a word or phrase of the text", item.pos)
            case tree.Proximity():
                if item.degree > MAX_SLOP:
                    raise InputError(f"The words of a phrase may be up to {MAX_SLOP:,} moves apart.")
                text = self._quoted(item.term, field)
                return text and replace(text, slop=item.degree * (len(text.slots) > 1))
            case tree.Fuzzy():
                return self._fuzzy(item, field)
        if is_column:
            return self._value(self._typed(item), field)
        if isinstance(item, tree.Phrase):
            return self._quoted(item, field)
        if not (typed := self._typed(item)).strip("*"):
            return Everything(field) if typed else None
        return self._wildcard(typed, field) if _WILDCARD.search(typed) else self._phrase(_unescaped(typed), field)

    def _group(self, items: list[Any], field: str | None, depth: int, *, alternatives: bool = False) -> Node | None:
        must, should, excluded = list[Node](), list[Node](), list[Node]()
        entries = []
        for item in items:  # As in Lucene, `a AND b c` requires a and b.
            is_joined = isinstance(item, tree.AndOperation) and not alternatives
            entries += [(must, child) for child in item.children] if is_joined else [(should, item)]
        for usual, entry in entries:
            target, item = usual, entry
            is_sign = field and field not in self._collection.weights and re.fullmatch(r"\s*-[\d.]+\s*", str(item))
            if isinstance(item, tree.Unary) and not is_sign and not (alternatives and isinstance(item, tree.Not)):
                target, item = (must if isinstance(item, tree.Plus) else excluded), item.a
            if target is should and not (alternatives or field) and self._is_bare(item):
                should += self._reader.optional(item.unescaped_value)
            elif node := self._node(item, field, depth):
                target.append(node)
        if not alternatives and (must or not all(map(self._reader.is_stop_word, should))):
            should = [node for node in should if field or not self._reader.is_stop_word(node)]
        columns = [node.column for node in should if isinstance(node, Filter)]
        if columns and not alternatives and (must or len(columns) < len(should)):
            note(f"The clause about {columns[0]} is optional. To keep only what meets it, write +{columns[0]}:")
        return Group(tuple(must), tuple(should), tuple(excluded)) if must or should or excluded else None

    def _is_bare(self, item: Any) -> bool:
        return isinstance(item, tree.Word) and not _WILDCARD.search(self._typed(item))

    def _typed(self, item: Any) -> str:
        typed: str = item.value
        return typed if self._strict else re.sub(r"(?<!\\)\?+(?=\W*$)", "", typed)

    def _in_field(self, item: Any, outer: str | None, depth: int) -> Node | None:
        names, typed = [*column_names(self._collection.index), *self._collection.weights], _unescaped(item.name)
        if (name := meant(typed, names)) or typed == "*":
            return self._node(item.expr, name, depth)
        problem = f"There is no field {item.name!r} (there are {some(sorted(names), 12)})"
        if self._strict or isinstance(item.expr, tree.Range | tree.OpenRange):
            raise self._fault(problem, item.pos)
        inner = self._group([item.expr], outer, depth)
        note(f"{problem}, so it was searched for among the plain words.")
        return Group(should=(*self._reader.optional(typed), *filter(None, [inner])))

    def _quoted(self, item: Any, field: str | None) -> QueryText | None:
        if re.search(r"\w\*|\*\w", typed := item.value[1:-1]):
            return self._wildcard(typed, field)
        return self._phrase(_unescaped(typed), field)

    def _phrase(self, typed: str, field: str | None) -> QueryText | None:
        text = self._reader.phrase(typed)
        return replace(text, field=field) if text.slots else None

    def _wildcard(self, typed: str, field: str | None) -> QueryText | None:
        slots, words = list[Slot](), list[str]()
        for piece in re.split(r"[-/\s]", typed.replace("\\", "").rstrip(".,;!")):
            if len(self._reader.phrase(bare := piece.strip("*")).slots) > 1 and any(map(is_unspaced, bare)):
                piece = bare
            pattern = Wildcard(fold(piece, self._collection.analyser.language))
            text = QueryText((pattern,), (piece,)) if _WILDCARD.search(piece) else self._reader.phrase(piece)
            slots, words = [*slots, *text.slots], [*words, *text.words]
        return QueryText(tuple(slots), tuple(words), field=field) if slots else None

    def _fuzzy(self, item: Any, field: str | None) -> QueryText | None:
        edits = 2 if str(item).rstrip().endswith("~") else item.degree
        if edits not in (0, 1, 2):
            raise InputError(f"A fuzzy word may have 0, 1 or 2 edits, as in {item.term.value}~1, not {edits}.")
        words, language = self._reader.phrase(item.term.unescaped_value).words, self._collection.analyser.language
        slots = tuple(Fuzzy(fold(word, language), int(edits)) for word in words)
        return QueryText(slots, tuple(f"{word}~{edits}" for word in words), field=field) if slots else None

    def _value(self, typed: str, column: str | None) -> Node:
        is_quoted = typed.startswith('"')
        is_pattern = not is_quoted and bool(_WILDCARD.search(typed))
        wanted = _unescaped(typed[1:-1] if is_quoted else typed)
        return _filters.matching(str(column), wanted, is_pattern, self._collection.analyser.language)


def _unescaped(typed: str) -> str:
    return re.sub(r"\\(.)", r"\1", typed)


def _bounds(item: Any) -> tuple[_filters.Bound, _filters.Bound]:
    def bound(end: Any, inclusive: bool) -> _filters.Bound:
        typed = str(end).strip()
        return None if typed == "*" else (_unescaped(typed.strip('"')), inclusive)

    if isinstance(item, tree.Range):
        return bound(item.low, item.include_low), bound(item.high, item.include_high)
    return (bound(item.a, item.include), None) if isinstance(item, tree.From) else (None, bound(item.a, item.include))
