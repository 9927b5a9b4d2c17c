"""Requests, through Scrapy's downloader, to the seeds' hosts and as robots.txt allows.

Scrapy's own filters are too lax for this. One lets sub-domains and other ports through. The other ignores
Crawl-delay, and allows everything if robots.txt cannot be had.
"""

from collections.abc import Collection
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import ProtegoRobotParser, RobotParser

from firth import __version__
from firth.read._crawl._job import CrawlJob, SkipError
from firth.read._crawl._urls import host_of, web_address

AGENT = "firth"
MAX_REDIRECTS = 10
_MAX_ROBOTS_BYTES = 1 << 22
_MAX_CRAWL_DELAY = 600
_FAILURES = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
    exceptions.ResponseDataLossError: "cut short by the server",
    exceptions.DownloadFailedError: "the connection failed",
}


def scrapy_settings(job: CrawlJob) -> dict[str, Any]:
    """Return all the settings for a job. Scrapy reads a scrapy.cfg only if it is asked for a project's settings."""
    return {
        "USER_AGENT": f"{AGENT}/{__version__}",
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,*/*;q=0.8", "Accept-Language": f"{job.language},*;q=0.5"},
        "DOWNLOAD_DELAY": job.delay,
        "DOWNLOAD_DELAY_JITTER": 0,
        "DOWNLOAD_TIMEOUT": 60,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_HANDLERS": dict.fromkeys(["data", "file", "ftp", "s3"]),
        "COOKIES_ENABLED": False,
        # Each step of a redirect is a request of its own, checked like any other.
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        # Both of these would listen on a port.
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }


def redirect_target(response: Response) -> str | None:
    """Return the URL that an HTTP redirect leads to, or None if the response is not a redirect."""
    location = response.headers.get("Location")
    if response.status not in (301, 302, 303, 307, 308) or not location:
        return None
    target = web_address(location, response.url)
    if not target:
        raise SkipError("redirects to something that is not a web address")
    return target


class Fetcher:
    """Makes a crawl's requests, to `hosts` and no others, and counts them."""

    def __init__(self, crawler: Crawler, job: CrawlJob, hosts: Collection[str]) -> None:
        self._engine = crawler.engine
        self._job = job
        self._hosts = hosts
        # By the URL of each robots.txt: its rules, or the reason why nothing may be fetched from its site.
        self._robots: dict[str, RobotParser | str] = {}
        self.request_count = 0

    async def get(self, url: str) -> Response:
        """Return the response for a URL, without following redirects, or raise `SkipError`."""
        robots_url = urljoin(url, "/robots.txt")
        if robots_url not in self._robots:
            try:
                self._robots[robots_url] = await self._fetch_rules(robots_url)
            except SkipError as error:
                self._robots[robots_url] = f"its robots.txt: {error}"
        rules = self._robots[robots_url]
        if isinstance(rules, str):
            raise SkipError(rules)
        if not rules.allowed(url, AGENT):
            raise SkipError("forbidden by robots.txt")
        max_bytes = self._job.max_bytes
        return await self._download(url, max_bytes, too_large=f"larger than --max-bytes {max_bytes}")

    async def _fetch_rules(self, url: str) -> RobotParser:
        """Fetch a robots.txt and return its rules.

        As in RFC 9309, a missing file allows everything, and one that cannot be reached allows nothing.
        """
        host = host_of(url)
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._download(url, _MAX_ROBOTS_BYTES, too_large="too large")
            target = redirect_target(response)
            if not target:
                break
            url = target
        else:
            raise SkipError("too many redirects")
        if response.status >= 500 or response.status == 429:
            raise SkipError(f"HTTP {response.status}")
        rules = ProtegoRobotParser(response.body if response.status < 300 else b"", None)
        self._slow_down(host, rules.crawl_delay(AGENT) or 0)
        return rules

    def _slow_down(self, host: str, delay: float) -> None:
        """Leave `delay` seconds between requests to a host, if that is longer than is left now."""
        if delay > _MAX_CRAWL_DELAY:
            raise SkipError(f"asks for {delay:g} s between requests, which is too long to wait")
        downloader = self._engine.downloader
        if delay > downloader.per_slot_settings.get(host, {}).get("delay", self._job.delay):
            # Scrapy drops a slot that is idle, and makes it again from the settings.
            downloader.per_slot_settings[host] = {"delay": delay}
            if host in downloader.slots:
                downloader.slots[host].delay = delay
            print(f"The robots.txt of {host} asks for {delay:g} s between requests, and gets it.", flush=True)

    async def _download(self, url: str, max_bytes: int, *, too_large: str) -> Response:
        """Make a request; every one goes through here. `too_large` is the reason to give if it passes `max_bytes`."""
        host = host_of(url)
        if host not in self._hosts:
            raise SkipError(f"redirects to another host; to allow that, add {urljoin(url, '/')} as a seed")
        self.request_count += 1
        try:
            return await self._engine.download_async(
                Request(url, meta={"download_maxsize": max_bytes, "download_slot": host})
            )
        except (exceptions.DownloadCancelledError, exceptions.IgnoreRequest) as error:
            # The second is raised by a compressed response that outgrows the limit as it is unpacked.
            raise SkipError(too_large) from error
        except Exception as error:  # Those of Twisted, OpenSSL and the decompressors share no base class.
            if "certificate" in str(error).lower() or "VerificationError" in str(error):
                raise SkipError("the HTTPS certificate is not trusted") from error
            raise SkipError(_FAILURES.get(type(error)) or f"the request failed: {type(error).__name__}") from error
