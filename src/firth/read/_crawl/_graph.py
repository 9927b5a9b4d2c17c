"""Crawled pages as documents, joined by their links."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from firth.read._crawl._job import PAGES_FILE, CrawledPage
from firth.text._document import Document, Scalar


def linked_documents(folder: Path, redirects: Mapping[str, str]) -> Iterator[Document]:
    """Yield the pages in a crawl's folder, each with the texts of the links to it and the ids that it links to.

    The pages are read three times, so that only ids and anchor texts are held in memory.
    """
    page_ids = {page.id for page in _pages(folder)}

    def links_to_other_pages(page: CrawledPage) -> list[tuple[str, str]]:
        resolved = ((redirects.get(target, target), text) for target, text in page.links)
        return [(target, text) for target, text in resolved if target in page_ids and target != page.id]

    anchor_texts = defaultdict(list)
    for page in _pages(folder):
        for target, text in links_to_other_pages(page):
            if text:
                anchor_texts[target].append(text)
    for page in _pages(folder):
        fields = dict(page.fields)
        if page.id in anchor_texts:
            fields["anchor"] = "\n\n".join(anchor_texts.pop(page.id))
        targets: list[Scalar] = list(dict.fromkeys(target for target, _ in links_to_other_pages(page)))
        yield Document(page.id, fields, {"host": page.host, "depth": page.depth, "links": targets})


def _pages(folder: Path) -> Iterator[CrawledPage]:
    with (folder / PAGES_FILE).open() as lines:
        for line in lines:
            yield CrawledPage(**json.loads(line))
