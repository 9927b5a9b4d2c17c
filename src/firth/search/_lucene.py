"""What a query in Lucene's syntax means for one collection: from luqum's tree to that of `_query`."""

import re
from dataclasses import replace
from typing import Any

from luqum import tree

from firth._base._errors import InputError
from firth._base._report import note, some
from firth.corpus._columns import column_names, meant
from firth.search._analysis import QueryAnalyser
from firth.search._filters import RangeEnd, range_filter, value_filter
from firth.search._lucene_parser import normalised, parsed, syntax_error
from firth.search._query import (
    EMPTY_QUERY,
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
from firth.text._characters import is_unspaced
from firth.text._fold import fold

_WILDCARD = re.compile(r"(?<!\\)[*?]")
_FINAL_QUESTION_MARKS = re.compile(r"(?<!\\)\?+(?=\W*$)")
_NEGATIVE_NUMBER = re.compile(r"\s*-[\d.]+\s*")


def translate(analyser: QueryAnalyser, query: str, *, strict: bool) -> Node:
    """Return what the query asks for, or raise `LuceneSyntaxError`.

    Unless the reading is `strict`, a question mark that ends a word is a question's, and the name of an unknown field
    is a plain word.
    """
    query = normalised(query)
    if not query.strip():
        return EMPTY_QUERY
    translator = _LuceneTranslator(analyser, query, strict=strict)
    return translator.group([parsed(query)], field=None, depth=0) or EMPTY_QUERY


class _LuceneTranslator:
    """Translates the tree of one query.

    In each method, an `item` is a node of luqum's tree, and `field` is the text field or metadata column that encloses
    it, if any. A result of None means that the item holds no word.
    """

    def __init__(self, analyser: QueryAnalyser, query: str, *, strict: bool) -> None:
        self._analyser = analyser
        self._collection = analyser.collection
        self._query = query
        self._strict = strict

    def group(self, items: list[Any], field: str | None, depth: int, *, is_or: bool = False) -> Node | None:
        """Translate items that stand side by side, or that are joined by `OR`."""
        must: list[Node] = []
        should: list[Node] = []
        excluded: list[Node] = []
        for operand, is_required in _operands(items, is_or=is_or):
            item = operand
            target = must if is_required else should
            if self._has_sign(operand, field, is_or=is_or):
                item = operand.a
                target = must if isinstance(operand, tree.Plus) else excluded
            if target is should and not is_or and not field and self._is_plain_word(item):
                should += self._analyser.separate_words(item.unescaped_value)
                continue
            node = self._node(item, field, depth)
            if node:
                target.append(node)
        if not is_or:
            has_other_words = bool(must) or not all(map(self._analyser.is_stop_word, should))
            if has_other_words and not field:
                should = [node for node in should if not self._analyser.is_stop_word(node)]
            _note_optional_filter(must, should)
        if not (must or should or excluded):
            return None
        return Group(tuple(must), tuple(should), tuple(excluded))

    def _has_sign(self, item: Any, field: str | None, *, is_or: bool) -> bool:
        """Return whether a `+`, `-` or `NOT` requires or excludes the item within its group."""
        if not isinstance(item, tree.Unary):
            return False
        if is_or and isinstance(item, tree.Not):
            return False  # In `a OR NOT b`, everything but b is one of the alternatives.
        is_negative_number = self._is_column(field) and _NEGATIVE_NUMBER.fullmatch(str(item))
        return not is_negative_number

    def _node(self, item: Any, field: str | None, depth: int) -> Node | None:
        if depth > MAX_DEPTH:
            raise InputError(f"A query may be nested up to {MAX_DEPTH} deep.")
        is_column = self._is_column(field)
        match item:
            case tree.Prohibit(a=tree.Word(value=number)) if is_column and re.fullmatch(r"[\d.]+", number):
                return self._value(f"-{number}", str(field))
            case tree.UnknownOperation():
                return self.group(item.children, field, depth)
            case tree.AndOperation():
                return self.group([item], field, depth)
            case tree.OrOperation():
                return self.group(item.children, field, depth, is_or=True)
            case tree.BaseGroup():
                return self.group(item.children, field, depth + 1)
            case tree.Plus() | tree.Prohibit() | tree.Not():
                return self.group([item], field, depth + 1)
            case tree.SearchField():
                return self._in_field(item, field, depth + 1)
            case tree.Boost():
                return self._boosted(item, field, depth + 1)
            case tree.Range() | tree.OpenRange() if is_column:
                return _range(item, str(field))
            case tree.Range() | tree.OpenRange():
                raise syntax_error(self._query, "A range needs a metadata column, as in year:[1900 TO 1950]", item.pos)
            case tree.Regex():
                raise syntax_error(self._query, "Regular expressions are not read; use * and ?", item.pos)
            case tree.BaseApprox() if item.term.tail or is_column:
                raise syntax_error(self._query, "~ must directly follow a word or phrase of the text", item.pos)
            case tree.Proximity():
                return self._sloppy_phrase(item, field)
            case tree.Fuzzy():
                return self._fuzzy(item, field)
            case _ if is_column:
                return self._value(self._typed(item), str(field))
            case tree.Phrase():
                return self._quoted(item, field)
            case _:
                return self._word(item, field)

    def _is_column(self, field: str | None) -> bool:
        return field is not None and field not in self._collection.weights

    def _is_plain_word(self, item: Any) -> bool:
        return isinstance(item, tree.Word) and not _WILDCARD.search(self._typed(item))

    def _typed(self, item: Any) -> str:
        """Return a word or a phrase as it was typed, with its backslashes but without a question's mark."""
        typed: str = item.value
        return typed if self._strict else _FINAL_QUESTION_MARKS.sub("", typed)

    def _in_field(self, item: Any, outer_field: str | None, depth: int) -> Node | None:
        names = [*column_names(self._collection.index), *self._collection.weights]
        typed_name = _unescaped(item.name)
        name = meant(typed_name, names)
        if name or typed_name == "*":
            return self._node(item.expr, name, depth)
        problem = f"There is no field {item.name!r} (there are {some(sorted(names), 12)})"
        if self._strict or isinstance(item.expr, tree.Range | tree.OpenRange):
            raise syntax_error(self._query, problem, item.pos)
        inner = self.group([item.expr], outer_field, depth)
        note(f"{problem}, so it was searched for among the plain words.")
        should: list[Node] = [*self._analyser.separate_words(typed_name)]
        if inner:
            should.append(inner)
        return Group(should=tuple(should))

    def _boosted(self, item: Any, field: str | None, depth: int) -> Node | None:
        if item.force > MAX_BOOST:
            raise InputError(f"A boost may be up to {MAX_BOOST:,}.")
        inner = self._node(item.expr, field, depth)
        return Group(should=(inner,), boost=float(item.force)) if inner else None

    def _word(self, item: Any, field: str | None) -> Node | None:
        typed = self._typed(item)
        if not typed:
            return None
        if not typed.strip("*"):
            return Everything(field)
        if _WILDCARD.search(typed):
            return self._with_wildcards(typed, field)
        return self._phrase(_unescaped(typed), field)

    def _quoted(self, item: Any, field: str | None) -> QueryText | None:
        typed = item.value[1:-1]
        if re.search(r"\w\*|\*\w", typed):
            return self._with_wildcards(typed, field)
        return self._phrase(_unescaped(typed), field)

    def _sloppy_phrase(self, item: Any, field: str | None) -> QueryText | None:
        if item.degree > MAX_SLOP:
            raise InputError(f"The words of a phrase may be up to {MAX_SLOP:,} moves apart.")
        text = self._quoted(item.term, field)
        if text and len(text.slots) > 1:
            return replace(text, slop=item.degree)
        return text

    def _phrase(self, typed: str, field: str | None) -> QueryText | None:
        text = self._analyser.phrase(typed)
        return replace(text, field=field) if text.slots else None

    def _with_wildcards(self, typed: str, field: str | None) -> QueryText | None:
        """Translate a word or a phrase in which some words have wildcards."""
        slots: list[Slot] = []
        words: list[str] = []
        for piece in re.split(r"[-/\s]", typed.replace("\\", "").rstrip(".,;!")):
            # Without spaces, a run of characters already matches inside longer runs, so its stars are dropped.
            starless = piece.strip("*")
            is_run_of_characters = any(map(is_unspaced, starless)) and len(self._analyser.phrase(starless).slots) > 1
            word = starless if is_run_of_characters else piece
            if _WILDCARD.search(word):
                slots.append(Wildcard(fold(word, self._analyser.language)))
                words.append(word)
            else:
                text = self._analyser.phrase(word)
                slots += text.slots
                words += text.words
        return QueryText(tuple(slots), tuple(words), field=field) if slots else None

    def _fuzzy(self, item: Any, field: str | None) -> QueryText | None:
        edits = 2 if str(item).rstrip().endswith("~") else item.degree
        if edits not in (0, 1, 2):
            raise InputError(f"A fuzzy word may have 0, 1 or 2 edits, as in {item.term.value}~1, not {edits}.")
        words = self._analyser.phrase(item.term.unescaped_value).words
        if not words:
            return None
        slots = tuple(Fuzzy(fold(word, self._analyser.language), int(edits)) for word in words)
        return QueryText(slots, tuple(f"{word}~{edits}" for word in words), field=field)

    def _value(self, typed: str, column: str) -> Filter:
        is_quoted = typed.startswith('"')
        is_pattern = not is_quoted and bool(_WILDCARD.search(typed))
        wanted = _unescaped(typed[1:-1] if is_quoted else typed)
        return value_filter(column, wanted, self._analyser.language, is_pattern=is_pattern)


def _operands(items: list[Any], *, is_or: bool) -> list[tuple[Any, bool]]:
    """Return a group's operands, and whether an `AND` requires each. As in Lucene, `a AND b c` requires a and b."""
    operands = []
    for item in items:
        if isinstance(item, tree.AndOperation) and not is_or:
            operands += [(child, True) for child in item.children]
        else:
            operands.append((item, False))
    return operands


def _note_optional_filter(must: list[Node], should: list[Node]) -> None:
    """Point out a filter that stands beside other clauses with no `+`, since it then keeps nothing out."""
    columns = [node.column for node in should if isinstance(node, Filter)]
    if columns and (must or len(columns) < len(should)):
        note(f"The clause about {columns[0]} is optional. To keep only what meets it, write +{columns[0]}:")


def _unescaped(typed: str) -> str:
    return re.sub(r"\\(.)", r"\1", typed)


def _range(item: Any, column: str) -> Filter:
    if isinstance(item, tree.Range):
        low = _range_end(item.low, is_included=item.include_low)
        high = _range_end(item.high, is_included=item.include_high)
        return range_filter(column, low, high)
    end = _range_end(item.a, is_included=item.include)
    if isinstance(item, tree.From):
        return range_filter(column, low=end, high=None)
    return range_filter(column, low=None, high=end)


def _range_end(item: Any, *, is_included: bool) -> RangeEnd | None:
    typed = str(item).strip()
    return None if typed == "*" else RangeEnd(_unescaped(typed.strip('"')), is_included)
