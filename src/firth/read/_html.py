"""The main text of a web page, without its menus, scripts and footers."""

import warnings
from collections.abc import Iterator
from typing import Any

from firth._base._errors import import_extra
from firth.read._markup import ParagraphBuilder, local_name, markup_text, titled
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document

# These are trafilatura's names for what it has extracted, not HTML's.
_BLOCKS = frozenset({"p", "head", "item", "list", "cell", "row", "table", "quote", "div"})


def _write(element: Any, paragraphs: ParagraphBuilder) -> None:
    name = local_name(element.tag)
    block = name in _BLOCKS or (name == "code" and element.getparent().tag == "body")
    if block:
        paragraphs.end()
    elif name == "lb":
        paragraphs.line_break()
    paragraphs.write(element.text)
    for child in element:
        _write(child, paragraphs)
        paragraphs.write(child.tail)
    if block:
        paragraphs.end()


def read_html(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    # Its downloader, which is not used here, warns on import of a missing proxy library.
    with warnings.catch_warnings(action="ignore"):
        trafilatura = import_extra("trafilatura", "formats", "Reading HTML")
    html = import_extra("lxml.html", "formats", "Reading HTML")
    markup = markup_text(source)
    if not markup.strip():
        return
    paragraphs = ParagraphBuilder()
    with source.failing_as("is not HTML that can be read"):
        parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        tree = html.document_fromstring(markup.encode(), parser)
        # The parser drops whatever lies past one of its limits.
        for fault in parser.error_log.filter_from_fatals():
            raise source.error(f"is nested too deep to read ({fault.message.split(',')[0]}).", fault.line)
        title = tree.xpath("string(head/title)").strip() or tree.xpath("string(//h1)")
        settings = trafilatura.settings.Extractor(comments=False, tables=True, recall=True)
        # Below this size trafilatura falls back on all of the page, so a short page would keep its menus.
        settings.min_extracted_size = min(settings.min_extracted_size, 1 + len(tree.text_content()) // 4)
        main = trafilatura.bare_extraction(tree, options=settings)
        if main is not None:
            _write(main.body, paragraphs)
    if text := paragraphs.text():
        yield from titled(stem, title, text)
