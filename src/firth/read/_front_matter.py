"""The YAML at the top of a Markdown file, as metadata.

PyYAML parses it, but does not give the values their types: it would read `no` as false, `007` as 7 and `1:30` as 90.
Dates and numbers are recognised as they are in other files.
"""

import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from firth.read._decode import clean_text
from firth.read._source import InputFile
from firth.text._document import Scalar, Value
from firth.text._values import parse_date, parse_number

# Aliases of aliases let a few lines stand for billions of values.
_MAX_NODES = 100_000
_UNQUOTED_ENTRY = re.compile(r"(?P<name> *[\w -]+: +)(?P<value>[^\s'].*)")
_MERGE_KEY = "<<"
_MISSING = ("", "~", "null", "Null", "NULL")
_TRUTH_VALUES = {"true": True, "false": False}


def front_matter_metadata(source: InputFile, text: str, first_line: int) -> dict[str, Value]:
    """Return the metadata in the YAML `text`, which starts on `first_line` of the file.

    Names are in lower case, and nested ones are dotted, as `author.name`. A list holds its items as text.
    """
    try:
        root = _parse(source, text, first_line)
        _check_size(source, root, first_line)
        return dict(_entries(root, prefix=""))
    except RecursionError:
        raise source.error("has front matter that is nested too deep. Try --kind text.", first_line) from None


def _parse(source: InputFile, text: str, first_line: int) -> Node:
    """Return the mapping that `text` spells, as a tree of nodes."""
    advice = 'Write each entry as name: value, and quote a value with punctuation in it, as in title: "Cats: a life".'
    try:
        # People type tabs, which YAML forbids.
        root = _composed(text.expandtabs().split("\n"))
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        line = first_line + mark.line if mark else first_line
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise source.error(f"has front matter that is not valid YAML ({cause}). {advice}", line) from None
    if not isinstance(root, MappingNode):
        raise source.error(f"has front matter with no space after a colon. {advice}", first_line)
    return root


def _composed(lines: list[str]) -> Node | None:
    """Parse YAML, quoting any value that is invalid only for want of quotes, as in `title: Cats: a life`."""
    while True:
        try:
            root: Node | None = yaml.compose("\n".join(lines), Loader=yaml.BaseLoader)
            return root
        except yaml.MarkedYAMLError as error:
            line = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
            entry = _UNQUOTED_ENTRY.fullmatch(lines[line])
            if not entry:
                raise
            lines[line] = entry["name"] + "'" + entry["value"].replace("'", "''") + "'"


def _check_size(source: InputFile, root: Node, line: int) -> None:
    """Refuse a tree that is too large once its aliases are followed."""
    pending = [root]
    count = 0
    while pending:
        children = _children(pending.pop())
        count += len(children)
        if count > _MAX_NODES:
            raise source.error(f"has front matter that stands for over {_MAX_NODES:,} values. Try --kind text.", line)
        pending += children


def _children(node: Node) -> list[Node]:
    """Return the items of a list, or the values of a mapping."""
    if isinstance(node, MappingNode):
        return [value for _, value in node.value]
    return list(node.value) if isinstance(node, SequenceNode) else []


def _entries(node: Node, prefix: str) -> Iterator[tuple[str, Value]]:
    """Yield the name and value of everything under a node whose name is `prefix`. A later name overrules."""
    if isinstance(node, ScalarNode):
        if _text(node):
            yield prefix, _text(node) if prefix == "title" else _typed(node)
    elif isinstance(node, SequenceNode):
        lists: dict[str, list[Scalar]] = {}
        for name, text in _texts(node, prefix):
            lists.setdefault(name, []).append(text)
        yield from lists.items()
    else:
        for name, child in _named_children(node, prefix):
            yield from _entries(child, name)


def _texts(node: Node, prefix: str) -> Iterator[tuple[str, str]]:
    """Yield the name and text of every single value under a node whose name is `prefix`."""
    if not isinstance(node, ScalarNode):
        for name, child in _named_children(node, prefix):
            yield from _texts(child, name)
    elif _text(node):
        yield prefix, _text(node)


def _named_children(node: Node, prefix: str) -> list[tuple[str, Node]]:
    """Return the children of a list or mapping, each after its dotted name. A list's items share its name."""
    if not isinstance(node, MappingNode):
        return [(prefix, item) for item in node.value]
    merged = []
    named = []
    for key, value in node.value:
        if key.value == _MERGE_KEY:
            mappings = [value] if isinstance(value, MappingNode) else _children(value)
            merged += [(prefix, mapping) for mapping in mappings]
        elif isinstance(key, ScalarNode):  # A template's `{{date}}` has a mapping for a key, and is no value yet.
            name = clean_text(key.value).lower()
            named.append((f"{prefix}.{name}" if prefix else name, value))
    return merged + named


def _text(node: ScalarNode) -> str:
    """Return a single value as it was typed, on one line. It is empty if the value is missing."""
    if node.style is None and node.value in _MISSING:
        return ""
    return " ".join(clean_text(node.value).split())


def _typed(node: ScalarNode) -> Scalar:
    """Return the date, truth value or number that a value spells, or else its text. Quotes rule out all but dates."""
    text = _text(node)
    day = parse_date(text)
    if day is not None:
        return day
    if node.style is not None:
        return text
    if text.lower() in _TRUTH_VALUES:
        return _TRUTH_VALUES[text.lower()]
    number = parse_number(text)
    return text if number is None else number
