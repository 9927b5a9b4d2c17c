"""The text layer of a PDF, with paragraphs found from the layout."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from threading import Lock
from types import ModuleType
from typing import Any, NamedTuple

from firth._base._errors import import_extra
from firth._base._report import plural
from firth.read._decode import clean_text
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document

# PDFium may not be called from two threads at once, even for different documents.
_PDFIUM = Lock()
_LINE = re.compile(r"[^\r\n]*[^\s]")
# PDFium puts U+FFFE in place of a hyphen and the line end after it.
_BROKEN_WORD = re.compile(r"\b(\w*)\ufffe(\w*)")
_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*$")


class _Line(NamedTuple):
    """`first` and `last` are the heights of its ends, which differ if it holds a broken word."""

    text: str
    first: float
    last: float
    right: float


def _lines(pdfium: ModuleType, page: Any) -> list[_Line]:
    with closing(page.get_textpage()) as layer:

        def box(position: int) -> tuple[float, ...]:
            index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, position)
            return tuple(layer.get_charbox(min(max(index, 0), layer.count_chars() - 1), loose=True))

        lines = []
        for line in _LINE.finditer(layer.get_text_range(errors="replace")):
            _, last, right, _ = box(line.end() - 1)
            lines.append(_Line(line[0].strip(), box(line.start())[1], last, right))
        return lines


def _page_text(lines: list[_Line]) -> str:
    """A paragraph ends at a wider gap than usual, or where a sentence stops short of the margin."""
    steps = [above.last - below.first for above, below in pairwise(lines)]
    usual = median([step for step in steps if step > 1] or [0])
    pieces = [lines[0].text]
    for (above, below), step in zip(pairwise(lines), steps, strict=True):
        short = above.right < below.right - 2 * usual and _SENTENCE_END.search(above.text)
        pieces += ["\n\n" if step > 1.3 * usual or short else "\n", below.text]
    return "".join(pieces)


def _rejoined(text: str) -> str:
    """Most hyphens at a line's end are the typesetter's. Keep those that the document also uses mid-line."""
    compounds = set(_COMPOUND.findall(text.lower()))

    def rejoin(word: re.Match[str]) -> str:
        hyphenated = f"{word[1]}-{word[2]}"
        one_word = word[2][:1].islower() or (word[1] + word[2]).isupper()
        keep = hyphenated.lower() in compounds or not (one_word and (word[1] + word[2]).isalpha())
        return hyphenated if keep else word[1] + word[2]

    return _BROKEN_WORD.sub(rejoin, text).replace("\ufffe", "-")


def read_pdf(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    pdfium = import_extra("pypdfium2", "formats", "Reading PDF")
    content = source.whole()
    pieces: list[str] = []
    scanned = []
    size = 0
    failure = source.failing_as("is damaged, locked by a password or not a PDF")
    with _PDFIUM, failure, closing(pdfium.PdfDocument(content)) as pdf:
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                if lines := _lines(pdfium, page):
                    pieces += [_page_text(lines), "\n\n" if _SENTENCE_END.search(lines[-1].text) else "\n"]
                    size += len(pieces[-2])
                    source.check_size(size)
                elif any(True for _ in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(index + 1)
    if scanned and not pieces:
        raise source.error("is a scan with no text layer. Run OCR on it first, with OCRmyPDF for example.")
    if scanned:
        source.note(f"no text on {plural(len(scanned), 'page')} of images, from page {scanned[0]}. Run OCR.")
    if pieces:
        yield Document(stem, {"text": clean_text(_rejoined("".join(pieces[:-1])))})
