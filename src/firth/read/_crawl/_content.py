"""What a response holds: its text, its links, and what it asks of robots."""

import re
from dataclasses import dataclass, field
from io import BytesIO

from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import IGNORED_EXTENSIONS, LinkExtractor
from scrapy.utils.response import get_meta_refresh
from w3lib.encoding import http_content_type_encoding

from firth._base._errors import InputError
from firth.read._crawl._fetcher import AGENT
from firth.read._crawl._job import SkipError
from firth.read._crawl._urls import page_id, web_address
from firth.read._kinds import reader_for
from firth.read._markup import markup_text
from firth.read._options import Options
from firth.read._source import InputFile

_KIND_OF_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "text",
    "application/pdf": "pdf",
}
_WHOLE_PAGE = Options(text_columns=(), id_column=None, split="file", sheet=None)
_LINK_EXTRACTOR = LinkExtractor(unique=False, deny_extensions=set(IGNORED_EXTENSIONS) - {"pdf"})
# The elements that separate the words of a link's text.
_BREAKS = ("br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "img", "li", "p")
# A page that waits longer than this to move on is meant to be read.
_REFRESH_SECONDS = 10
# As in `X-Robots-Tag: otherbot: noindex`. The settings that take a value look the same, but have no use here.
_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:")
# The `none` of `max-image-preview: none` is a value, not a directive.
_SETTING = re.compile(r"max-[\w-]+\s*:\s*[\w-]+")


@dataclass
class PageContent:
    """What a response gives the crawl.

    `fields` are the texts to index, if there are any. `links` are the addresses to follow, each with its text.
    `refresh_target` is where the page redirects to, if that is all it does.
    """

    fields: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    is_noindex: bool = False
    refresh_target: str | None = None


def content_of(response: Response, language: str) -> PageContent:
    """Return what a response holds, or raise `SkipError` if it cannot be read."""
    if response.status != 200:
        raise SkipError(f"HTTP {response.status}")
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    kind = _kind_of(response, content_type)
    source = InputFile(
        name=response.url,
        open_raw=lambda: BytesIO(response.body),
        packed_size=len(response.body),
        encoding=http_content_type_encoding(content_type),
        language=language,
        decoding_errors="replace",
    )
    try:
        with source.failing_as("cannot be read"):
            page = _parsed_page(source) if kind == "html" else None
            return _read(source, kind, response, page)
    except InputError as error:
        message = str(error).removeprefix(source.name).lstrip(":, ")
        # Any later sentence is advice for the owner of a file.
        raise SkipError(message.partition(". ")[0].rstrip(".")) from error


def _kind_of(response: Response, content_type: str) -> str:
    media_type = content_type.partition(";")[0].strip().lower()
    if not media_type and isinstance(response, HtmlResponse):
        return "html"
    kind = _KIND_OF_MEDIA_TYPE.get(media_type)
    if not kind or (kind == "pdf" and not response.body.lstrip().startswith(b"%PDF")):
        raise SkipError("not HTML, plain text or PDF")
    return kind


def _parsed_page(source: InputFile) -> HtmlResponse:
    """Return a page for Scrapy to search, decoded as its reader will decode it, so that text and links agree."""
    markup = markup_text(source)
    # Browsers spell a link's query in the page's code page, or in UTF-8 for any form of Unicode.
    encoding = source.chosen_encoding or "utf-8"
    return HtmlResponse(source.name, body=markup, encoding="utf-8" if encoding.startswith("utf") else encoding)


def _read(source: InputFile, kind: str, response: Response, page: HtmlResponse | None) -> PageContent:
    """Return as much of a response as it lets robots take. `page` is None unless it is HTML."""
    refresh_target = _refresh_target(page) if page else None
    if refresh_target:
        return PageContent(refresh_target=refresh_target)
    directives = _robot_directives(response, page)
    links = _links(page) if page and not directives & {"nofollow", "none"} else []
    if directives & {"noindex", "none"}:
        return PageContent(links=links, is_noindex=True)
    reader = reader_for(kind)
    document = next(reader(source, "", _WHOLE_PAGE), None)
    if document:
        return PageContent(document.fields, links)
    # A page that is all menu has no main text, but it is part of the link graph.
    title_words = page.xpath("string(//head/title)").get("").split() if page else []
    if title_words:
        return PageContent({"title": " ".join(title_words), "text": ""}, links)
    return PageContent({"text": ""} if links else {}, links)


def _refresh_target(page: HtmlResponse) -> str | None:
    """Return the other page that a `<meta http-equiv="refresh">` soon moves on to, if there is one."""
    seconds, url = get_meta_refresh(page)
    if not url or (seconds or 0) > _REFRESH_SECONDS:
        return None
    target = web_address(url)
    return target if target and page_id(target) != page_id(page.url) else None


def _robot_directives(response: Response, page: HtmlResponse | None) -> set[str]:
    """Return the words, such as `noindex`, that the headers and meta tags address to this robot or to all."""
    values = []
    for header in response.headers.getlist("X-Robots-Tag"):
        value = header.decode("latin-1").lower()
        addressee = _ADDRESSEE.match(value)
        if not addressee or addressee[1] == AGENT:
            values.append(value)
    if page:
        for meta in page.xpath("//meta[@name and @content]"):
            if meta.attrib["name"].strip().lower() in ("robots", AGENT):
                values.append(meta.attrib["content"].lower())
    return set(re.findall(r"[\w-]+", _SETTING.sub("", ",".join(values))))


def _links(page: HtmlResponse) -> list[tuple[str, str]]:
    """Return the address and text of each link that may be followed."""
    # Scrapy runs a link's pieces of text together, and leaves out what its picture says.
    for anchor in page.selector.root.iter("a"):
        for element in anchor.iter(*_BREAKS):
            element.text = f" {element.get('alt', '')} {element.text or ''}"
            element.tail = f" {element.tail or ''}"
    links = []
    for link in _LINK_EXTRACTOR.extract_links(page):
        url = None if link.nofollow else web_address(link.url)
        if url:
            links.append((url, " ".join(link.text.split())))
    return links
