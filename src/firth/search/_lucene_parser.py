"""Parsing Lucene's syntax with luqum, and pointing at the place of a fault."""

import os
import re
import threading
from typing import Any

from luqum.exceptions import ParseError
from luqum.thread import parse

from firth._base._errors import InputError

# luqum's parser keeps its stacks in one shared object.
_parsing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_parsing.acquire, after_in_parent=_parsing.release, after_in_child=_parsing.release)

_STRAIGHT_QUOTES = str.maketrans("“”„«»＂", '""""""')
# An escaped character or a quotation, in which no symbol is special.
_LITERAL = r'(?P<literal>\\.|"(?:[^\\"]|\\.)*")'
# Lucene's operators that luqum lacks, and what is punctuation because nothing is joined to it.
_SYMBOLS = re.compile(rf"{_LITERAL}|(?<![^\s(:])(?:&&|\|\||!(?=[\w(\"])|'+|[-+<>~^]+(?!\S)|-{{2,}})", re.DOTALL)
_OPERATOR_OF_SYMBOL = {"&&": "AND", "||": "OR", "!": "-"}
_BOOST_WITHOUT_NUMBER = re.compile(rf"{_LITERAL}|\^(?![\d.])", re.DOTALL)
# How many characters of the query are shown around a fault.
_SHOWN_BEFORE = 60
_SHOWN_AFTER = 40


class LuceneSyntaxError(InputError):
    """The text is not in Lucene's syntax, so it may be meant as plain words."""


def normalised(query: str) -> str:
    """Return the query as luqum can read it: on one line, with straight quotes, and without stray symbols."""

    def replacement(symbol: re.Match[str]) -> str:
        if symbol["literal"]:
            return symbol["literal"]
        operator = _OPERATOR_OF_SYMBOL.get(symbol[0])
        if operator is None:
            return " " * len(symbol[0])
        # Without a space, `owl &&cat` would seek the word ANDcat.
        following = symbol.string[symbol.end() : symbol.end() + 1]
        if operator.isalpha() and following.strip():
            return operator + " "
        return operator

    on_one_line = re.sub(r"\s", " ", query)
    return _SYMBOLS.sub(replacement, on_one_line.translate(_STRAIGHT_QUOTES))


def parsed(query: str) -> Any:
    """Return luqum's tree for a `normalised` query that is not blank, or raise `LuceneSyntaxError`."""
    for match in _BOOST_WITHOUT_NUMBER.finditer(query):
        if not match["literal"]:
            raise syntax_error(query, "^ needs a number from 0 up", match.start())
    try:
        with _parsing:
            return parse(query)
    except ParseError as error:
        raise _explained(query, error) from None
    except (ValueError, ArithmeticError):
        raise LuceneSyntaxError("A number after ~ or ^ cannot be read.") from None


def syntax_error(query: str, problem: str, position: int) -> LuceneSyntaxError:
    """Return an error that names the problem, quotes the query and puts a caret under the place."""
    start = max(0, position - _SHOWN_BEFORE)
    excerpt = query[start : position + _SHOWN_AFTER]
    caret = " " * (position - start) + "^"
    return LuceneSyntaxError(f"{problem}, at character {position + 1}.\n{excerpt}\n{caret}")


def _explained(query: str, error: ParseError) -> LuceneSyntaxError:
    # luqum gives the position only in its message, and none for the end of the query.
    reported = re.search(r"at position (\d+)!?$", str(error))
    position = int(reported[1]) if reported else len(query.rstrip())
    rest = query[position:].split()
    if not rest:
        problem = "It ends too soon"
    elif rest[0].startswith('"'):
        problem = "A quotation is not closed"
    else:
        problem = f"{rest[0][:20]!r} is out of place"
    return syntax_error(query, problem, position)
