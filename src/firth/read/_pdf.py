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
# In units of a page's usual step from line to line: the step that starts a paragraph, and how far short of the next
# line a paragraph's last line stops.
_PARAGRAPH_STEP = 1.3
_SHORT_LINE_GAP = 2


class _PrintedLine(NamedTuple):
    """A line of a page, with the heights of its two ends and the position of its right edge, in points.

    The heights differ if it holds a broken word, since PDFium then gives two printed lines as one.
    """

    text: str
    start_height: float
    end_height: float
    right: float


def read_pdf(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a PDF as one document. Pages that are only images are noted, and a file of nothing else is refused."""
    pdfium = import_extra("pypdfium2", "formats", "Reading PDF")
    content = source.whole()
    pieces: list[str] = []
    scanned_pages = []
    size = 0
    blaming_the_file = source.failing_as("is damaged, locked by a password or not a PDF")
    with _PDFIUM, blaming_the_file, closing(pdfium.PdfDocument(content)) as pdf:
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                lines = _printed_lines(pdfium, page)
                if lines:
                    page_text = _page_text(lines)
                    page_break = "\n\n" if _SENTENCE_END.search(lines[-1].text) else "\n"
                    pieces += [page_text, page_break]
                    size += len(page_text)
                    source.check_size(size)
                elif any(True for _ in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned_pages.append(index + 1)
    if scanned_pages and not pieces:
        raise source.error("is a scan with no text layer. Run OCR on it first, with OCRmyPDF for example.")
    if scanned_pages:
        pages = plural(len(scanned_pages), "page")
        source.note(f"no text on {pages} of images, from page {scanned_pages[0]}. Run OCR.")
    if pieces:
        text = _with_words_rejoined("".join(pieces[:-1]))
        yield Document(stem, {"text": clean_text(text)})


def _printed_lines(pdfium: ModuleType, page: Any) -> list[_PrintedLine]:
    with closing(page.get_textpage()) as layer:

        def box_at(position: int) -> tuple[float, ...]:
            """Return the left, bottom, right and top of the character at a position in the page's text."""
            index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, position)
            index = min(max(index, 0), layer.count_chars() - 1)
            return tuple(layer.get_charbox(index, loose=True))

        lines = []
        for line in _LINE.finditer(layer.get_text_range(errors="replace")):
            _, start_height, _, _ = box_at(line.start())
            _, end_height, right, _ = box_at(line.end() - 1)
            lines.append(_PrintedLine(line[0].strip(), start_height, end_height, right))
        return lines


def _page_text(lines: list[_PrintedLine]) -> str:
    """Join a page's lines. A paragraph ends at a wide gap, or where a sentence stops short of the margin."""
    steps = [above.end_height - below.start_height for above, below in pairwise(lines)]
    downward_steps = [step for step in steps if step > 1]
    usual_step = median(downward_steps) if downward_steps else 0
    pieces = [lines[0].text]
    for (above, below), step in zip(pairwise(lines), steps, strict=True):
        is_short = above.right < below.right - _SHORT_LINE_GAP * usual_step
        ends_paragraph = step > _PARAGRAPH_STEP * usual_step or (is_short and _SENTENCE_END.search(above.text))
        pieces += ["\n\n" if ends_paragraph else "\n", below.text]
    return "".join(pieces)


def _with_words_rejoined(text: str) -> str:
    """Mend words that are broken across lines.

    Most hyphens at a line's end are the typesetter's. Those that the document also uses mid-line are kept.
    """
    compounds = set(_COMPOUND.findall(text.lower()))

    def rejoin(broken_word: re.Match[str]) -> str:
        start, end = broken_word.groups()
        joined = f"{start}{end}"
        hyphenated = f"{start}-{end}"
        is_one_word = joined.isalpha() and (end[:1].islower() or joined.isupper())
        return joined if is_one_word and hyphenated.lower() not in compounds else hyphenated

    return _BROKEN_WORD.sub(rejoin, text).replace("\ufffe", "-")
