"""Markdown as the text that a reader of the rendered page would see."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from firth.read._decode import clean_text, whole_text
from firth.read._markup import titled
from firth.read._options import Options
from firth.read._plain import split_lines
from firth.read._source import InputFile
from firth.read._values import parse_date, parse_number
from firth.text._document import Document, Value

_MAX_NESTING = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_ENTRY = re.compile(r"^([\w-]+):(.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"^\[\^[^\]\s]{1,40}\]:[ \t]*|\[\^[^\]\s]{1,40}\]", re.MULTILINE)
_HTML = re.compile(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])


def _inline_text(tokens: Sequence[Token]) -> Iterator[str]:
    in_address = False
    for token in tokens:
        if token.markup == "autolink":
            in_address = token.type == "link_open"
        elif token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            yield "\n"
        elif token.children:
            yield from _inline_text(token.children)
        elif token.type != "html_inline" and not in_address:
            yield token.content


def _blocks(source: InputFile, tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        # The parser drops whatever lies deeper.
        if token.level >= _MAX_NESTING - 1:
            raise source.error(f"is nested over {_MAX_NESTING} deep, which is the limit. Try --kind text.")
        if token.type == "inline":
            yield "".join(_inline_text(token.children or []))
        elif token.type == "html_block":
            yield html.unescape(_HTML.sub(" ", token.content))
        else:
            yield token.content


def _front_matter(block: str) -> dict[str, Value]:
    """Single values and flat lists, which is what front matter nearly always holds."""
    metadata: dict[str, Value] = {}
    for name, spelled in _ENTRY.findall(block):
        value = " ".join(spelled.split()).removeprefix("> ").removeprefix("| ")
        if value.startswith(("[", "- ")):
            items = value.strip("[]").split(",") if value[0] == "[" else re.split(r"\n\s*- ", spelled)
            metadata[name.lower()] = [item.strip(" \"'") for item in items if item.strip()]
        elif text := value.strip("\"'"):
            typed = {"true": True, "false": False}.get(value, parse_date(text) or parse_number(value))
            metadata[name.lower()] = text if typed is None or name.lower() == "title" else typed
    return metadata


def read_markdown(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    markup = whole_text(source).lstrip("\n")
    front = _FRONT_MATTER.match(markup)
    metadata = _front_matter(front[1]) if front else {}
    # Without its marks, a footnote is a paragraph like any other and not a link's definition.
    tokens = _parser().parse(_FOOTNOTE_MARK.sub("", markup[front.end() if front else 0 :]))
    blocks = [clean_text(block).strip() for block in _blocks(source, tokens) if block.strip()]
    if options.split == "file":
        heading = blocks[0] if blocks and tokens[0].tag == "h1" else ""
        documents = titled(stem, str(metadata.pop("title", heading)), "\n\n".join(blocks))
    else:
        documents = split_lines(source, stem, options, "\n\n".join(blocks).split("\n"))
    for document in documents:
        document.metadata = dict(metadata)
        yield document
