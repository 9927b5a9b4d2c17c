"""Plain text, as one document for each file, paragraph or line."""

from collections.abc import Iterable, Iterator

from firth.read._decode import text_lines, whole_text
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document


def read_text(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a text file as one document, or as many if `options.split` asks for that."""
    if options.split != "file":
        yield from split_lines(source, stem, options, text_lines(source))
        return
    text = whole_text(source).strip()
    if text:
        yield Document(stem, {"text": text})


def split_lines(source: InputFile, stem: str, options: Options, lines: Iterable[str]) -> Iterator[Document]:
    """Yield a document for each of the lines or of their paragraphs, as `options.split` says, with its number."""
    pieces = lines if options.split == "line" else _paragraphs(source, lines)
    for number, piece in enumerate(pieces, 1):
        text = piece.strip()
        if text:
            yield Document(f"{stem}:{number}", {"text": text})


def _paragraphs(source: InputFile, lines: Iterable[str]) -> Iterator[str]:
    paragraph: list[str] = []
    size = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            paragraph.append(line)
            size += len(line) + 1
            source.check_size(size, number)
        elif paragraph:
            yield "\n".join(paragraph)
            paragraph = []
            size = 0
    if paragraph:
        yield "\n".join(paragraph)
