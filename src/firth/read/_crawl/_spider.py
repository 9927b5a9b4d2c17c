"""The child process: a breadth-first crawl.

It makes one request at a time, from its own queue. With Scrapy's scheduler the order would depend on timing, and
the page limit would be overshot.
"""

import json
import os
import signal
import ssl
import sys
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import certifi
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

from firth.read._crawl._content import PageContent, content_of
from firth.read._crawl._fetcher import MAX_REDIRECTS, Fetcher, redirect_target, scrapy_settings
from firth.read._crawl._job import (
    JOB_FILE,
    OTHER_HOST,
    OUTCOME_FILE,
    PAGES_FILE,
    CrawledPage,
    CrawlJob,
    CrawlOutcome,
    SkipError,
)
from firth.read._crawl._urls import host_of, page_id, web_address

# A calendar of noindex pages would never reach the page limit, so requests have a limit too.
_REQUESTS_PER_PAGE = 5
_SPARE_REQUESTS = 100


class _BreadthFirstSpider(Spider):
    """Carries out a job, and writes the pages and the outcome to `folder`."""

    name = "firth"

    def __init__(self, job: CrawlJob, folder: Path) -> None:
        super().__init__()
        self.job = job
        self.folder = folder
        invalid_seeds = [(seed, "not a valid URL") for seed in job.seeds if not web_address(seed)]
        self.outcome = CrawlOutcome(page_count=0, redirects={}, skipped=invalid_seeds)
        seeds = [url for url in map(web_address, job.seeds) if url]
        self.hosts = {host_of(seed) for seed in seeds}
        # Each URL to visit, with the number of links between it and a seed.
        self.queue = deque((seed, 0) for seed in seeds)
        self.queued_ids = {page_id(seed) for seed in seeds}
        self.visited_ids: set[str] = set()

    async def start(self) -> AsyncIterator[Any]:
        """Run the whole crawl. Scrapy calls this for the first requests, and is given none."""
        self.fetcher = Fetcher(self.crawler, self.job, self.hosts)
        with (self.folder / PAGES_FILE).open("w") as pages:
            while self.queue:
                url, depth = self.queue.popleft()
                try:
                    page = await self._visit(url, depth)
                except SkipError as error:
                    self.outcome.skipped.append((url, str(error)))
                    continue
                if page:
                    pages.write(json.dumps(vars(page)) + "\n")
                    self.outcome.page_count += 1
                    print(flush=True)  # Also ends the crawl if the parent has been killed.
        (self.folder / OUTCOME_FILE).write_text(json.dumps(asdict(self.outcome)))
        return
        yield  # Scrapy wants a generator.

    async def _visit(self, url: str, depth: int) -> CrawledPage | None:
        """Fetch a page, queue its links and return it. Return None if it has been visited already."""
        if page_id(url) in self.visited_ids:
            return None
        self._check_limits(url, depth)
        destination = await self._follow_redirects(url, depth)
        if destination is None:
            return None
        final_id, content = destination
        links = []
        for target, text in content.links:
            target_id = page_id(target)
            links.append((target_id, text))
            if target_id not in self.queued_ids:
                self.queued_ids.add(target_id)
                self.queue.append((target, depth + 1))
        if not content.fields:
            raise SkipError("marked noindex" if content.is_noindex else "holds no text")
        return CrawledPage(id=final_id, host=host_of(final_id), depth=depth, fields=content.fields, links=links)

    def _check_limits(self, url: str, depth: int) -> None:
        if host_of(url) not in self.hosts:
            raise SkipError(OTHER_HOST)
        if depth > self.job.max_depth:
            raise SkipError(f"deeper than --max-depth {self.job.max_depth}")
        if self.outcome.page_count >= self.job.max_pages:
            raise SkipError(f"the crawl ended at --max-pages {self.job.max_pages}")
        max_requests = _SPARE_REQUESTS + _REQUESTS_PER_PAGE * self.job.max_pages
        if self.fetcher.request_count >= max_requests:
            raise SkipError(
                f"the crawl ended after {max_requests:,} requests, most of which gave no page; raise --max-pages"
            )

    async def _follow_redirects(self, url: str, depth: int) -> tuple[str, PageContent] | None:
        """Return the id and content at the end of any redirects, or None if that has been visited already."""
        chain = []
        for _ in range(MAX_REDIRECTS + 1):
            current_id = page_id(url)
            chain.append(current_id)
            self.visited_ids.add(current_id)
            response = await self.fetcher.get(url)
            target = redirect_target(response)
            if not target:
                content = content_of(response, self.job.language)
                if not content.refresh_target:
                    self.outcome.redirects |= dict.fromkeys(chain[:-1], current_id)
                    return current_id, content
                target = content.refresh_target
            if host_of(target) not in self.hosts:
                advice = "" if depth else f"; to crawl that, give {target} as a seed"
                raise SkipError(f"redirects to another host{advice}")
            target_id = page_id(target)
            if target_id in self.visited_ids and target_id not in chain:
                final_id = self.outcome.redirects.get(target_id, target_id)
                self.outcome.redirects |= dict.fromkeys(chain, final_id)
                return None
            url = target
        raise SkipError("too many redirects")


def main(folder: Path) -> None:
    """Carry out the job that the parent process has written to `folder`."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The OpenSSL that Scrapy uses has no certificates of its own on macOS or Windows.
    os.environ.setdefault("SSL_CERT_FILE", ssl.get_default_verify_paths().cafile or certifi.where())
    job = CrawlJob(**json.loads((folder / JOB_FILE).read_text()))
    process = AsyncCrawlerProcess(scrapy_settings(job))
    process.crawl(_BreadthFirstSpider, job, folder)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
