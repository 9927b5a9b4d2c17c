"""Reading a query: as plain text, or in Lucene's syntax where it has some."""

import re
from collections.abc import Sequence

from firth._base._errors import InputError
from firth._base._report import note
from firth.search._analysis import QueryAnalyser
from firth.search._query import MAX_CHARACTERS, MAX_CLAUSES, Group, Node, QueryText, leaves

SYNTAXES = ("auto", "lucene", "plain")

_OPERATORS = r"\b(AND|OR|NOT)\b"
# Any hint of Lucene's syntax: a special character, a wildcard inside a word, a sign before a word, or an operator.
_SYNTAX = re.compile(rf"""["“”„«»:^~*\[{{\\]|\?\w|(?<![^\s(])[-+!]\S|&&|\|\||{_OPERATORS}""")


def check_syntax(syntax: str) -> None:
    """Refuse a name that is not one of `SYNTAXES`."""
    if syntax not in SYNTAXES:
        raise InputError(f"The syntax is one of {', '.join(SYNTAXES)}, not {syntax!r}.")


def read_query(analyser: QueryAnalyser, query: str, syntax: str) -> Node:
    """Return what the query asks for. One with no words gives `EMPTY_QUERY`."""
    if not isinstance(query, str):
        raise InputError(f"A query must be a string, not {repr(query)[:60]}.")
    if len(query) > MAX_CHARACTERS:
        raise InputError(f"A query may have up to {MAX_CHARACTERS:,} characters. This has {len(query):,}.")
    if _is_plain(query, syntax) or not query.strip():
        node = _read_plain(analyser, query)
    else:
        node = _read_lucene(analyser, query, strict=syntax == "lucene")
    # A short query cannot have too many clauses, so they need not be counted.
    if len(query) > MAX_CLAUSES and _clause_count(node) > MAX_CLAUSES:
        raise InputError(f"A query may have up to {MAX_CLAUSES:,} distinct clauses. This has {_clause_count(node):,}.")
    return node


def read_bags(analyser: QueryAnalyser, queries: Sequence[str], syntax: str) -> dict[int, list[int]]:
    """Return, by its number, the terms of each query that `read_query` would take as no more than some words.

    This is a short cut for many queries. It leaves out any that might be an error.
    """
    plain_queries = {
        number: query
        for number, query in enumerate(queries)
        if type(query) is str and len(query) <= MAX_CLAUSES and _is_plain(query, syntax)
    }
    bags = analyser.terms_of_all(list(plain_queries.values()))
    return {number: bag for number, bag in zip(plain_queries, bags, strict=True) if bag is not None}


def _is_plain(query: str, syntax: str) -> bool:
    return syntax == "plain" or (syntax != "lucene" and not _SYNTAX.search(query))


def _read_plain(analyser: QueryAnalyser, query: str) -> Node:
    return Group(should=analyser.without_stop_words(analyser.separate_words(query)))


def _read_lucene(analyser: QueryAnalyser, query: str, *, strict: bool) -> Node:
    """Unless the reading is `strict`, a query with faulty syntax is searched as plain words."""
    # luqum is slow to load, and plain queries do without it.
    from firth.search._lucene import translate
    from firth.search._lucene_parser import LuceneSyntaxError

    try:
        return translate(analyser, query, strict=strict)
    except LuceneSyntaxError as error:
        if strict:
            raise InputError(str(error)) from None
        problem = str(error).splitlines()[0]
        note(f"Searched for the plain words, with no operators or signs, as this is not Lucene's syntax. {problem}")
        return _read_plain(analyser, re.sub(_OPERATORS, " ", query))


def _clause_count(node: Node) -> int:
    return sum(len(leaf.slots) if isinstance(leaf, QueryText) else 1 for leaf in set(leaves(node)))
