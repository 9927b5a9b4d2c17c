"""What passes between the crawler and the process that starts it, all as JSON in a temporary folder."""

from dataclasses import dataclass

JOB_FILE = "job.json"
PAGES_FILE = "pages.jsonl"
OUTCOME_FILE = "outcome.json"

# The reason for skipping a link that leads away from the seeds' hosts.
OTHER_HOST = "on another host"


@dataclass(frozen=True)
class CrawlJob:
    """What to crawl, and within which limits. `Site` describes them."""

    seeds: list[str]
    max_pages: int = 1000
    max_depth: int = 10
    max_bytes: int = 10_000_000
    delay: float = 1.0
    language: str = "en"


@dataclass(frozen=True)
class CrawledPage:
    """A line of `PAGES_FILE`. Each link is the id of its target, before any redirect, and its text."""

    id: str
    host: str
    depth: int
    fields: dict[str, str]
    links: list[tuple[str, str]]


@dataclass
class CrawlOutcome:
    """How a crawl went.

    `redirects` maps each id that redirects to the id at the end of its chain. `skipped` holds URLs and reasons.
    """

    page_count: int
    redirects: dict[str, str]
    skipped: list[tuple[str, str]]


class SkipError(Exception):
    """A URL gives no page. The message is the reason."""
