"""What passes between the crawler and the process that starts it, all as JSON in a temporary folder."""

from dataclasses import dataclass

JOB = "job.json"
PAGES = "pages.jsonl"
OUTCOME = "outcome.json"

OTHER_HOST = "on another host"


@dataclass(frozen=True)
class Job:
    seeds: list[str]
    max_pages: int = 1000
    max_depth: int = 10
    max_bytes: int = 10_000_000
    delay: float = 1.0
    language: str = "en"


@dataclass(frozen=True)
class Page:
    """A line of `PAGES`. Each link is the id of its target, before any redirect, and its text."""

    id: str
    host: str
    depth: int
    fields: dict[str, str]
    links: list[tuple[str, str]]


@dataclass
class Outcome:
    """`redirects` gives the id at the end of each chain. `skipped` holds URLs and reasons."""

    pages: int
    redirects: dict[str, str]
    skipped: list[tuple[str, str]]


class SkipError(Exception):
    """A URL gives no page. The message is the reason."""
