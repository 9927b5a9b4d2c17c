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

from firth.read._crawl._content import Content, content_of
from firth.read._crawl._fetcher import MAX_REDIRECTS, Fetcher, location, settings
from firth.read._crawl._job import JOB, OTHER_HOST, OUTCOME, PAGES, Job, Outcome, Page, SkipError
from firth.read._crawl._urls import address, host_of, page_id


class _Crawl(Spider):
    name = "firth"

    def __init__(self, job: Job, folder: Path) -> None:
        super().__init__()
        self.job, self.folder = job, folder
        self.outcome = Outcome(0, {}, [(seed, "not a valid URL") for seed in job.seeds if not address(seed)])
        seeds = list(filter(None, map(address, job.seeds)))
        self.hosts = set(map(host_of, seeds))
        self.queue = deque((seed, 0) for seed in seeds)
        self.queued = set(map(page_id, seeds))
        self.visited: set[str] = set()

    async def start(self) -> AsyncIterator[Any]:
        self.fetcher = Fetcher(self.crawler, self.job, self.hosts)
        with (self.folder / PAGES).open("w") as pages:
            while self.queue:
                url, depth = self.queue.popleft()
                try:
                    if page := await self._visit(url, depth):
                        pages.write(json.dumps(vars(page)) + "\n")
                        self.outcome.pages += 1
                        print(flush=True)  # Also ends the crawl if the parent has been killed.
                except SkipError as error:
                    self.outcome.skipped.append((url, str(error)))
        (self.folder / OUTCOME).write_text(json.dumps(asdict(self.outcome)))
        return
        yield  # Scrapy wants a generator.

    async def _visit(self, url: str, depth: int) -> Page | None:
        if page_id(url) in self.visited:
            return None
        self._check_limits(url, depth)
        if not (found := await self._follow(url, depth)):
            return None
        id_, content = found
        links = []
        for target, text in content.links:
            links.append((target_id := page_id(target), text))
            if target_id not in self.queued:
                self.queued.add(target_id)
                self.queue.append((target, depth + 1))
        if not content.fields:
            raise SkipError("marked noindex" if content.noindex else "holds no text")
        return Page(id_, host_of(id_), depth, content.fields, links)

    def _check_limits(self, url: str, depth: int) -> None:
        if host_of(url) not in self.hosts:
            raise SkipError(OTHER_HOST)
        if depth > self.job.max_depth:
            raise SkipError(f"deeper than --max-depth {self.job.max_depth}")
        if self.outcome.pages >= self.job.max_pages:
            raise SkipError(f"the crawl ended at --max-pages {self.job.max_pages}")
        # A calendar of noindex pages would otherwise never reach the page limit.
        if self.fetcher.requests >= (most := 100 + 5 * self.job.max_pages):
            raise SkipError(f"the crawl ended after {most:,} requests, most of which gave no page; raise --max-pages")

    async def _follow(self, url: str, depth: int) -> tuple[str, Content] | None:
        """The id and content at the end of any redirects, or None if that has been visited already."""
        chain = []
        for _ in range(MAX_REDIRECTS + 1):
            chain.append(id_ := page_id(url))
            self.visited.add(id_)
            response = await self.fetcher.get(url)
            if not (target := location(response)):
                content = content_of(response, self.job.language)
                if not (target := content.refresh):
                    self.outcome.redirects |= dict.fromkeys(chain[:-1], id_)
                    return id_, content
            url, id_ = target, page_id(target)
            if host_of(url) not in self.hosts:
                advice = "" if depth else f"; to crawl that, give {url} as a seed"
                raise SkipError(f"redirects to another host{advice}")
            if id_ in self.visited and id_ not in chain:
                self.outcome.redirects |= dict.fromkeys(chain, self.outcome.redirects.get(id_, id_))
                return None
        raise SkipError("too many redirects")


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The OpenSSL that Scrapy uses has no certificates of its own on macOS or Windows.
    os.environ.setdefault("SSL_CERT_FILE", ssl.get_default_verify_paths().cafile or certifi.where())
    job = Job(**json.loads((folder / JOB).read_text()))
    process = AsyncCrawlerProcess(settings(job))
    process.crawl(_Crawl, job, folder)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
