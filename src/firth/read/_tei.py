"""The reading text of TEI XML: no header, deletions, running heads or rejected readings."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from typing import Any

from firth._base._errors import import_extra
from firth.read._markup import ParagraphBuilder, local_name, markup_text
from firth.read._options import Options
from firth.read._source import InputFile
from firth.text._document import Document, Value

_BLOCKS = frozenset(
    {"p", "ab", "head", "lg", "sp", "speaker", "u", "item", "cell", "row", "list", "table", "entry"}
    | {"div", "div1", "div2", "div3", "div4", "front", "body", "back", "text", "titlePart", "docAuthor"}
    | {"byline", "dateline", "salute", "signed", "opener", "closer", "trailer", "epigraph", "argument"}
    | {"castItem", "addrLine", "docImprint"}
)
# These follow the paragraph that they stand in.
_ASIDES = frozenset({"note", "figure", "stage"})
# The empty name is that of comments and processing instructions.
_LEFT_OUT = frozenset({"", "teiHeader", "del", "fw", "gap", "binaryObject", "index", "fs", "interpGrp"})
# For each element that offers a choice, the readings to take, best first.
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem", "rdg")}
_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;)(\w+);")
# The parts of lxml's messages that give a place, or advice meant for programmers.
_PARSER_DETAIL = re.compile(r",? (use|try|see) (XML_|xml).*|, line \d+, column \d+$")


def read_tei(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each `<TEI>` element, with its header's title and author as metadata."""
    root = _parse(source)
    works = list(root.iter("{*}TEI", "{*}TEI.2"))
    if not works:
        raise source.error(f"is XML but not TEI: its root is <{local_name(root.tag)}>. Convert it to text.")
    for number, work in enumerate(works, 1):
        paragraphs = ParagraphBuilder()
        for part in work.iterfind("{*}text"):
            _write(part, paragraphs)
        text = paragraphs.text()
        if text:
            document_id = f"{stem}:{number}" if len(works) > 1 else stem
            yield Document(document_id, {"text": text}, _header_metadata(work))


def _parse(source: InputFile) -> Any:
    """Return the root element of an XML file. No other file or address that it names is read."""
    etree = import_extra("lxml.etree", "formats", "Reading TEI")
    markup = _with_html_entities(markup_text(source))
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", no_network=True, load_dtd=False, collect_ids=False
    )
    try:
        return etree.fromstring(markup.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = _PARSER_DETAIL.sub("", error.msg.strip()).strip()
        raise source.error(f"is not XML that can be read ({cause}).", error.lineno) from None


def _write(element: Any, paragraphs: ParagraphBuilder) -> None:
    """Add the reading text of an element and of all within it."""
    name = local_name(element.tag)
    if name in _LEFT_OUT:
        return
    if name in _PREFERRED:
        readings = [child for child in element if local_name(child.tag)]
        preferred = [child for tag in _PREFERRED[name] for child in readings if local_name(child.tag) == tag]
        if readings:
            _write(preferred[0] if preferred else readings[0], paragraphs)
        return
    if name in _ASIDES:
        paragraphs = paragraphs.aside()
    elif name in _BLOCKS:
        paragraphs.end()
    elif name in ("lb", "pb", "cb") and element.get("break") == "no":
        paragraphs.join_word()
    elif name in ("l", "lb"):
        paragraphs.line_break()
    elif name in ("pb", "cb", "space", "s", "label") or (name == "w" and _follows_token(element)):
        paragraphs.write(" ")
    paragraphs.write(element.text)
    for child in element:
        _write(child, paragraphs)
        paragraphs.write(child.tail)
    if name in _BLOCKS:
        paragraphs.end()


def _follows_token(word: Any) -> bool:
    """Return whether a `<w>` comes straight after another token, so that a space between them is implied."""
    before = word.getprevious()
    if before is None or before.get("join") in ("right", "both") or word.get("join") in ("left", "both"):
        return False
    return local_name(before.tag) in ("w", "pc") and not before.tail


def _with_html_entities(markup: str) -> str:
    """Spell `&mdash;` and the like as numbers. Older TEI takes them from an outside DTD, which is never fetched."""
    declared = set(re.findall(r"<!ENTITY\s+(\w+)", markup))
    known = {name: f"&#{code};" for name, code in name2codepoint.items() if name not in declared}
    return _ENTITY.sub(lambda entity: known.get(entity[1], entity[0]), markup)


def _header_metadata(tei: Any) -> dict[str, Value]:
    metadata: dict[str, Value] = {}
    for name in ("title", "author"):
        element = tei.find(f"{{*}}teiHeader/{{*}}fileDesc/{{*}}titleStmt/{{*}}{name}")
        if element is None:
            continue
        words = "".join(element.itertext()).split()
        if words:
            metadata[name] = " ".join(words)
    return metadata
