"""The main text of a web page, without its menus, scripts and footers."""

import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from firth._base._errors import import_extra
from firth.read._markup import ParagraphBuilder, local_name, markup_text, titled_document
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document

# These are trafilatura's names for what it has extracted, not HTML's.
_BLOCKS = frozenset({"p", "head", "item", "list", "cell", "row", "table", "quote", "div"})


def read_html(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a page as one document, with its title and main text, unless it has no main text."""
    # Its downloader, which is not used here, warns on import of a missing proxy library.
    with warnings.catch_warnings(action="ignore"):
        trafilatura = import_extra("trafilatura", "formats", "Reading HTML")
    html = import_extra("lxml.html", "formats", "Reading HTML")
    markup = markup_text(source)
    if not markup.strip():
        return
    with source.failing_as("is not HTML that can be read"):
        parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        tree = html.document_fromstring(markup.encode(), parser)
        # The parser drops whatever lies past one of its limits.
        for fault in parser.error_log.filter_from_fatals():
            raise source.error(f"is nested too deep to read ({fault.message.split(',')[0]}).", fault.line)
        title = tree.xpath("string(head/title)").strip() or tree.xpath("string(//h1)")
        text = _main_text(trafilatura, tree)
    if text:
        yield from titled_document(stem, title, text)


def _main_text(trafilatura: ModuleType, tree: Any) -> str:
    settings = trafilatura.settings.Extractor(comments=False, tables=True, recall=True)
    # Below this size trafilatura falls back on all of the page, so a short page would keep its menus.
    settings.min_extracted_size = min(settings.min_extracted_size, 1 + len(tree.text_content()) // 4)
    extract = trafilatura.bare_extraction(tree, options=settings)
    paragraphs = ParagraphBuilder()
    if extract is not None:
        _write(extract.body, paragraphs)
    return paragraphs.text()


def _write(element: Any, paragraphs: ParagraphBuilder) -> None:
    """Add the text of an element and of all within it."""
    name = local_name(element.tag)
    is_block = name in _BLOCKS or (name == "code" and element.getparent().tag == "body")
    if is_block:
        paragraphs.end()
    elif name == "lb":
        paragraphs.line_break()
    paragraphs.write(element.text)
    for child in element:
        _write(child, paragraphs)
        paragraphs.write(child.tail)
    if is_block:
        paragraphs.end()
