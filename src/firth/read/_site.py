"""The pages of a web site."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from firth._base._errors import InputError
from firth._base._report import note, plural, some
from firth._base._settings import checked_number
from firth.read._crawl._job import OTHER_HOST, CrawlJob
from firth.text._document import MAX_DOCUMENT_BYTES, Document


class Site:
    """The pages that links lead to from some seed URLs, breadth first. It needs the `crawl` extra.

    Give it to `Corpus.build` or `Corpus.add`, or iterate over it. The crawl obeys robots.txt and never leaves the
    seeds' hosts.

    - `max_pages`: the most pages to keep.
    - `max_depth`: the most links to follow from a seed.
    - `max_bytes`: the size of the largest page to keep.
    - `delay`: the seconds to leave between requests to a host.

    A page's id is its URL. Its fields are `title`, `text` and `anchor`, the texts of the links to it. Its metadata
    are `host`, `depth` and `links`, the ids of the pages that it links to. A URL that is left out is added to
    `skipped` with the reason. If there is no page at all, that is an `InputError`.

    Nothing is fetched until the documents are asked for:

    >>> from firth.read import Site
    >>> site = Site("https://example.org/", max_pages=200, delay=2)
    >>> site.skipped
    []
    """

    def __init__(
        self,
        urls: str | Iterable[str],
        *,
        max_pages: int = CrawlJob.max_pages,
        max_depth: int = CrawlJob.max_depth,
        max_bytes: int = CrawlJob.max_bytes,
        delay: float = CrawlJob.delay,
    ) -> None:
        seeds = [urls] if isinstance(urls, str) else urls
        self._job = CrawlJob(
            seeds=[_checked_seed(url) for url in seeds],
            max_pages=checked_number("max_pages", max_pages, 1, whole=True),
            max_depth=checked_number("max_depth", max_depth, 0, whole=True),
            max_bytes=checked_number("max_bytes", max_bytes, 1, MAX_DOCUMENT_BYTES, whole=True),
            delay=checked_number("delay", delay, 0),
        )
        if not self._job.seeds:
            raise InputError("A crawl needs at least one URL to start from.")
        self.skipped: list[tuple[str, str]] = []

    def __iter__(self) -> Iterator[Document]:
        return self.documents("en")

    def documents(self, language: str) -> Iterator[Document]:
        """Crawl afresh, and yield the pages.

        Servers are asked for `language`, and it picks the code page where a page names none.
        """
        from tempfile import TemporaryDirectory

        from firth.read._crawl._graph import linked_documents
        from firth.read._crawl._process import crawl

        with TemporaryDirectory(prefix="firth-") as folder:
            outcome = crawl(replace(self._job, language=language), Path(folder))
            self.skipped = [(url, reason) for url, reason in outcome.skipped]
            if not outcome.page_count:
                url, reason = self.skipped[0]
                raise InputError(f"No page could be crawled. {url}: {reason}.")
            _note_skipped(self.skipped)
            yield from linked_documents(Path(folder), outcome.redirects)


def _checked_seed(url: object) -> str:
    """Return a URL without padding, or refuse it if a crawl cannot start from it."""
    if not isinstance(url, str) or not url.strip().lower().startswith(("http://", "https://")):
        raise InputError(f"A seed must be a URL that starts with http:// or https://, not {url!r}.")
    try:
        parts = urlsplit(url.strip())
        if not parts.hostname or " " in parts.hostname or parts.port == 0:
            raise ValueError("it names no host and port")
    except ValueError as error:
        raise InputError(f"{url!r} is not a valid URL ({error}).") from None
    if parts.username is not None:
        raise InputError(f"The crawler does not log in. Give the URL on {parts.hostname} without a name or password.")
    return url.strip()


def _note_skipped(skipped: list[tuple[str, str]]) -> None:
    """Give one note for each reason, with a count and examples."""
    by_reason = defaultdict(list)
    for url, reason in skipped:
        by_reason[reason].append(url)
    for reason, urls in by_reason.items():
        examples = list(dict.fromkeys(urlsplit(url).netloc for url in urls)) if reason == OTHER_HOST else urls
        note(f"Skipped {plural(len(urls), 'URL')} ({reason}): {some(examples, 2)}")
