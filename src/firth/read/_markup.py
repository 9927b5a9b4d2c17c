"""What the readers of HTML, TEI and DOCX share."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from firth.read._decode import clean_text, whole_text
from firth.read._source import InputFile
from firth.text._document import Document

_DECLARATION = re.compile(rb"""<(?:\?xml|meta)\b[^>]*?(?:encoding|charset)\s*=\s*["']?([\w.-]+)""", re.I)
_LAYOUT = re.compile(r"[ \t\r\n]+")


def markup_text(source: InputFile) -> str:
    """A declared encoding stands in for the code page. It cannot overrule UTF-8: editors leave it stale."""
    if declared := _DECLARATION.search(next(source.chunks(), b"")[:8192]):
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(declared[1].decode()).name
            # Browsers take Latin-1 to mean its Windows superset, and pages rely on that.
            if b"<a>".decode(name) == "<a>" and not name.startswith(("utf", "ascii")):
                source.code_page = "cp1252" if name == "iso8859-1" else name
    return whole_text(source)


class ParagraphBuilder:
    """Gathers running text. Line ends in the markup are layout; only `line_break` makes a real one."""

    def __init__(self) -> None:
        self._done: list[str] = []
        self._pieces: list[str] = []
        self._waiting: list[ParagraphBuilder] = []
        self._joining = False

    def write(self, text: str | None) -> None:
        if text and self._joining:
            text = text.lstrip()
        if text:
            self._joining = False
            self._pieces.append(_LAYOUT.sub(" ", text))

    def join_word(self) -> None:
        """The next text continues the last word."""
        self._pieces = ["".join(self._pieces).rstrip().removesuffix("¬")]
        self._joining = True

    def line_break(self) -> None:
        self._pieces.append("\n")

    def aside(self) -> "ParagraphBuilder":
        """Somewhere to write a note, which will follow the paragraph and not interrupt it."""
        self._waiting.append(ParagraphBuilder())
        return self._waiting[-1]

    def end(self) -> None:
        lines = (_LAYOUT.sub(" ", line).strip() for line in "".join(self._pieces).split("\n"))
        texts = ["\n".join(filter(None, lines)), *(aside.text() for aside in self._waiting)]
        self._done += filter(None, texts)
        self._pieces, self._waiting = [], []

    def text(self) -> str:
        self.end()
        return clean_text("\n\n".join(self._done))


def local_name(tag: object) -> str:
    """An element's name without its namespace. Comments and processing instructions have none."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def titled(stem: str, title: str, text: str) -> Iterator[Document]:
    """The document, unless it is empty. A title that opens the text is not counted twice."""
    title = " ".join(title.split())
    first, _, rest = text.partition("\n\n")
    if title:
        yield Document(stem, {"title": title, "text": rest if " ".join(first.split()) == title else text})
    elif text:
        yield Document(stem, {"text": text})
