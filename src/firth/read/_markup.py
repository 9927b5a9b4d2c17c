"""What the readers of HTML, TEI, DOCX and Markdown share."""

import re
from collections.abc import Iterator

from firth._base._errors import import_extra
from firth.read._decode import clean_text, whole_text
from firth.read._source import InputFile
from firth.text._document import Document

_LAYOUT = re.compile(r"[ \t\r\n]+")


def markup_text(source: InputFile) -> str:
    """Return all of an HTML or XML file. The encoding that it declares is only a hint: editors leave it stale."""
    encodings = import_extra("w3lib.encoding", "formats", "Reading HTML or XML")
    source.declared_encoding = encodings.html_body_declared_encoding(next(source.chunks(), b""))
    return whole_text(source)


class ParagraphBuilder:
    """Gathers running text into paragraphs. Line ends in the markup are layout; only `line_break` makes a real one."""

    def __init__(self) -> None:
        self._paragraphs: list[str] = []
        self._pieces: list[str] = []
        self._asides: list[ParagraphBuilder] = []
        self._is_inside_word = False

    def write(self, text: str | None) -> None:
        """Add text, if there is any, to the current paragraph."""
        if text and self._is_inside_word:
            text = text.lstrip()
        if text:
            self._is_inside_word = False
            self._pieces.append(_LAYOUT.sub(" ", text))

    def join_word(self) -> None:
        """Make the next text continue the last word, which loses any `¬` that marks where it was broken."""
        self._pieces = ["".join(self._pieces).rstrip().removesuffix("¬")]
        self._is_inside_word = True

    def line_break(self) -> None:
        """Start a new line within the current paragraph."""
        self._pieces.append("\n")

    def aside(self) -> "ParagraphBuilder":
        """Return a builder for a note, whose text will follow the current paragraph and not interrupt it."""
        aside = ParagraphBuilder()
        self._asides.append(aside)
        return aside

    def end(self) -> None:
        """End the current paragraph, and put its notes after it."""
        lines = (_LAYOUT.sub(" ", line).strip() for line in "".join(self._pieces).split("\n"))
        paragraph = "\n".join(filter(None, lines))
        notes = [aside.text() for aside in self._asides]
        self._paragraphs += filter(None, [paragraph, *notes])
        self._pieces = []
        self._asides = []

    def text(self) -> str:
        """End the current paragraph, and return them all with blank lines between."""
        self.end()
        return clean_text("\n\n".join(self._paragraphs))


def local_name(tag: object) -> str:
    """Return an element's name without its namespace. For a comment or processing instruction it is empty."""
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def titled_document(stem: str, title: str, text: str) -> Iterator[Document]:
    """Yield the document with this title and text, unless both are empty. A title that opens the text is kept once."""
    title = " ".join(title.split())
    if title:
        first_paragraph, _, rest = text.partition("\n\n")
        opens_with_title = " ".join(first_paragraph.split()) == title
        yield Document(stem, {"title": title, "text": rest if opens_with_title else text})
    elif text:
        yield Document(stem, {"text": text})
