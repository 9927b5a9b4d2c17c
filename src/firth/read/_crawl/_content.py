"""What a response holds: its text, its links, and what it asks of robots."""

import re
from dataclasses import dataclass, field
from io import BytesIO

from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import IGNORED_EXTENSIONS, LinkExtractor
from scrapy.utils.response import get_meta_refresh
from w3lib.encoding import html_to_unicode

from firth._base._errors import InputError
from firth.read._crawl._fetcher import AGENT
from firth.read._crawl._job import SkipError
from firth.read._crawl._urls import address, page_id
from firth.read._decode import code_page_of
from firth.read._kinds import reader_for
from firth.read._options import Options
from firth.read._source import InputFile

_KINDS = {"text/html": "html", "application/xhtml+xml": "html", "text/plain": "text", "application/pdf": "pdf"}
_LINKS = LinkExtractor(unique=False, deny_extensions=set(IGNORED_EXTENSIONS) - {"pdf"})
_BREAKS = ("br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "img", "li", "p")
# A page that waits longer than this to move on is meant to be read.
_REFRESH_SECONDS = 10
# As in `X-Robots-Tag: otherbot: noindex`. The settings that take a value look the same, but have no use here.
_ADDRESSEE = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:")


@dataclass
class Content:
    """`links` are addresses with their texts. `refresh` is where the page redirects to, if that is all it does."""

    fields: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    noindex: bool = False
    refresh: str | None = None


def content_of(response: Response, language: str) -> Content:
    if response.status != 200:
        raise SkipError(f"HTTP {response.status}")
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    media = content_type.partition(";")[0].strip().lower()
    kind = "html" if not media and isinstance(response, HtmlResponse) else _KINDS.get(media)
    if not kind or (kind == "pdf" and not response.body.lstrip().startswith(b"%PDF")):
        raise SkipError("not HTML, plain text or PDF")
    source = InputFile(response.url, lambda: BytesIO(body), len(response.body), "utf-8", language)
    try:
        with source.failing_as("cannot be read"):
            body, page = response.body, None
            if kind != "pdf":
                # Decoded once and as a browser would, so that the text and the links agree.
                encoding, text = html_to_unicode(content_type, body, auto_detect_fun=lambda b: _guess(b, language))
                page = HtmlResponse(response.url, body=body, encoding=encoding) if kind == "html" else None
                body = text.encode(errors="replace")
            return _read(source, kind, response, page)
    except InputError as error:
        raise SkipError(str(error).removeprefix(source.name).lstrip(":, ").rstrip(".")) from error


def _guess(body: bytes, language: str) -> str:
    try:
        body.decode()
    except UnicodeDecodeError:
        return code_page_of(language)
    return "utf-8"


def _read(source: InputFile, kind: str, response: Response, page: HtmlResponse | None) -> Content:
    if page and (target := _refresh(page)):
        return Content(refresh=target)
    asked = _directives(response, page)
    links = _links(page) if page and not asked & {"nofollow", "none"} else []
    if asked & {"noindex", "none"}:
        return Content(links=links, noindex=True)
    for document in reader_for(kind)(source, "", Options((), None, "file", None)):
        return Content(document.fields, links)
    # A page that is all menu has no main text, but it is part of the link graph.
    if page and (title := " ".join(page.xpath("string(//head/title)").get("").split())):
        return Content({"title": title, "text": ""}, links)
    return Content({"text": ""} if links else {}, links)


def _refresh(page: HtmlResponse) -> str | None:
    seconds, url = get_meta_refresh(page)
    target = address(url) if url and (seconds or 0) <= _REFRESH_SECONDS else None
    return target if target and page_id(target) != page_id(page.url) else None


def _directives(response: Response, page: HtmlResponse | None) -> set[str]:
    headers = [value.decode("latin-1").lower() for value in response.headers.getlist("X-Robots-Tag")]
    values = [value for value in headers if not (to := _ADDRESSEE.match(value)) or to[1] == AGENT]
    for meta in page.xpath("//meta[@name and @content]") if page else ():
        if meta.attrib["name"].strip().lower() in ("robots", AGENT):
            values.append(meta.attrib["content"].lower())
    # The `none` of `max-image-preview: none` is a value, not a directive.
    return set(re.findall(r"[\w-]+", re.sub(r"max-[\w-]+\s*:\s*[\w-]+", "", ",".join(values))))


def _links(page: HtmlResponse) -> list[tuple[str, str]]:
    # Scrapy runs a link's pieces of text together, and leaves out what its picture says.
    for anchor in page.selector.root.iter("a"):
        for element in anchor.iter(*_BREAKS):
            element.text = f" {element.get('alt', '')} {element.text or ''}"
            element.tail = f" {element.tail or ''}"
    followed = (link for link in _LINKS.extract_links(page) if not link.nofollow)
    return [(url, " ".join(link.text.split())) for link in followed if (url := address(link.url))]
