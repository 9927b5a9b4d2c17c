"""Word documents: the body with its tables and text boxes, then footnotes and endnotes."""

from collections.abc import Iterator
from typing import Any

from firth._base._errors import import_extra
from firth.read._markup import ParagraphBuilder, local_name, titled_document
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document

# Tracked deletions, second copies for older versions of Word, formatting, and pronunciation guides.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}


def read_docx(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a Word file as one document, with its tracked changes accepted."""
    docx = import_extra("docx", "formats", "Reading DOCX")
    package = source.whole_package()
    paragraphs = ParagraphBuilder()
    with source.failing_as("is damaged, locked by a password or not a Word document"):
        document = docx.Document(package)
        _write(document.element.body, paragraphs)
        for kind in ("/footnotes", "/endnotes"):
            for relation in document.part.rels.values():
                if relation.reltype.endswith(kind) and not relation.is_external:
                    _write(docx.oxml.parse_xml(relation.target_part.blob), paragraphs)
        title = _title(document)
    yield from titled_document(stem, title, paragraphs.text())


def _title(document: Any) -> str:
    """Return the first paragraph if it is styled as a title. The title in the properties is too often a template's."""
    first = next((paragraph for paragraph in document.paragraphs if paragraph.text.strip()), None)
    if first is None or first.style is None or first.style.name != "Title":
        return ""
    return str(first.text)


def _write(element: Any, paragraphs: ParagraphBuilder) -> None:
    """Add the text of an element and of all within it.

    The XML is walked because python-docx's paragraphs leave out tracked insertions, content controls and text boxes.
    """
    name = local_name(element.tag)
    if name == "t":
        paragraphs.write(element.text)
    elif name in _CHARACTERS:
        paragraphs.write(_CHARACTERS[name])
    elif name in ("br", "cr"):
        paragraphs.line_break()
    elif name not in _LEFT_OUT:
        target = paragraphs.aside() if name == "txbxContent" else paragraphs
        for child in element:
            _write(child, target)
        if name == "p":
            paragraphs.end()
