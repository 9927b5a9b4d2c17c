"""Crawled pages as documents, joined by their links."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from firth.read._crawl._job import PAGES, Page
from firth.text._document import Document, Scalar


def linked_documents(folder: Path, redirects: Mapping[str, str]) -> Iterator[Document]:
    """The pages are read three times, so that only ids and anchor texts are held in memory."""
    ids = {page.id for page in _pages(folder)}

    def links(page: Page) -> list[tuple[str, str]]:
        resolved = ((redirects.get(target, target), text) for target, text in page.links)
        return [(target, text) for target, text in resolved if target in ids and target != page.id]

    anchors = defaultdict(list)
    for page in _pages(folder):
        for target, text in links(page):
            if text:
                anchors[target].append(text)
    for page in _pages(folder):
        anchor = {"anchor": "\n\n".join(anchors.pop(page.id))} if page.id in anchors else {}
        targets: list[Scalar] = list(dict.fromkeys(target for target, _ in links(page)))
        yield Document(page.id, page.fields | anchor, {"host": page.host, "depth": page.depth, "links": targets})


def _pages(folder: Path) -> Iterator[Page]:
    with (folder / PAGES).open() as lines:
        for line in lines:
            yield Page(**json.loads(line))
