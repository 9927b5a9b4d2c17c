"""Markdown as the text that a reader of the rendered page would see."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from firth.read._decode import clean_text, whole_text
from firth.read._markup import titled_document
from firth.read._options import Options
from firth.read._plain import split_lines
from firth.read._source import InputFile
from firth.text._document import Document, Value

_MAX_NESTING = 100
# `---` is also a rule across the page, so it opens front matter only if a key comes next, after any comments.
_FRONT_MATTER = re.compile(
    r"""\n*---[ \t]*\n(?P<yaml>(?:#[^\n]*\n)*["']?[\w-]+["']?[ \t]*:(?!//).*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)""",
    re.DOTALL,
)
_FOOTNOTE_MARK = re.compile(r"^\[\^[^\]\s]{1,40}\]:[ \t]*|\[\^[^\]\s]{1,40}\]", re.MULTILINE)
_UNSEEN_HTML = re.compile(r"<!--.*?(?:-->|$)|<(script|style)\b.*?(?:</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


def read_markdown(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a Markdown file as one document, or as many if `options.split` asks for that.

    Each has the front matter as its metadata. A whole file's title is the front matter's, or its opening heading.
    """
    metadata, markdown = _split_front_matter(source, whole_text(source))
    # Without its marks, a footnote is a paragraph like any other and not a link's definition.
    tokens = _parser().parse(_FOOTNOTE_MARK.sub("", markdown))
    blocks = [clean_text(block).strip() for block in _block_texts(source, tokens) if block.strip()]
    text = "\n\n".join(blocks)
    if options.split == "file":
        heading = blocks[0] if blocks and tokens[0].tag == "h1" else ""
        title = metadata.pop("title", heading)
        documents = titled_document(stem, str(title), text)
    else:
        documents = split_lines(source, stem, options, text.split("\n"))
    for document in documents:
        document.metadata = dict(metadata)
        yield document


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])


def _split_front_matter(source: InputFile, markdown: str) -> tuple[dict[str, Value], str]:
    """Return the metadata in the front matter, if there is any, and the Markdown that follows it."""
    match = _FRONT_MATTER.match(markdown)
    if not match:
        return {}, markdown

    from firth.read._front_matter import front_matter_metadata

    first_line = 1 + markdown.count("\n", 0, match.start("yaml"))
    return front_matter_metadata(source, match["yaml"], first_line), markdown[match.end() :]


def _block_texts(source: InputFile, tokens: Sequence[Token]) -> Iterator[str]:
    """Yield the text of each paragraph, heading, cell or block of code, and an empty one for other tokens."""
    for token in tokens:
        # The parser drops whatever lies deeper.
        if token.level >= _MAX_NESTING - 1:
            raise source.error(f"is nested over {_MAX_NESTING} deep, which is the limit. Try --kind text.")
        if token.type == "inline":
            yield "".join(_inline_texts(token.children or []))
        elif token.type == "html_block":
            yield html.unescape(_UNSEEN_HTML.sub(" ", token.content))
        else:
            yield token.content


def _inline_texts(tokens: Sequence[Token]) -> Iterator[str]:
    """Yield the pieces of a block's text, less tags and bare addresses such as `<https://example.org>`."""
    is_in_address = False
    for token in tokens:
        if token.markup == "autolink":
            is_in_address = token.type == "link_open"
        elif token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            yield "\n"
        elif token.children:
            yield from _inline_texts(token.children)
        elif token.type != "html_inline" and not is_in_address:
            yield token.content
