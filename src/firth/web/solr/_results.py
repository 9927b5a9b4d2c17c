"""What `select` finds, in the shape of Solr's JSON."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from html import escape
from typing import Any

from firth._api._corpus import Corpus
from firth._base._errors import InputError
from firth.corpus._columns import plain
from firth.corpus._concordance import glob
from firth.search._collection import field_names
from firth.search._hits import Hits
from firth.search._order import value_key
from firth.web.solr._parameters import SelectRequest

_MOST_CHARACTERS = 32 << 20


def results(corpus: Corpus, asked: SelectRequest) -> dict[str, Any]:
    """Run the search, and return its `response` with any `facet_counts` and `highlighting`."""
    fields = field_names(corpus.store.index())
    weights = dict.fromkeys(fields, 0) | {asked.df: 1} if asked.df else None
    order = [key for key in asked.sort.split(",") if key.strip()]
    searcher = corpus.searcher(fields=weights)
    hits = searcher.engine.filtered(asked.q, asked.fq, max(asked.rows, 1), asked.start, order)
    del hits[asked.rows :]
    wanted = _names(asked.fl) or ["*"]
    totals: dict[str, Any] = {"numFound": hits.total, "start": asked.start}
    if "score" in wanted:
        totals["maxScore"] = hits.top_score
    answer: dict[str, Any] = {"response": totals | {"numFoundExact": True, "docs": _documents(corpus, hits, wanted)}}
    if asked.facet:
        counts = {name: _facets(hits, name, asked) for name in asked.facet_field}
        unused: dict[str, Any] = {f"facet_{kind}": {} for kind in ("ranges", "intervals", "heatmaps")}
        answer["facet_counts"] = {"facet_queries": {}, "facet_fields": counts} | unused
    if asked.hl:
        answer["highlighting"] = _highlighting(hits, _matching(fields, _names(asked.hl_fl) or ["*"]), asked)
    return answer


def _names(lists: Sequence[str]) -> list[str]:
    return re.findall(r"[^,\s]+", ",".join(lists))


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(glob(plain(pattern))(plain(name)) for pattern in patterns)]


def _documents(corpus: Corpus, hits: Hits, wanted: list[str]) -> list[dict[str, Any]]:
    documents = []
    characters = 0
    for hit in hits:
        record = corpus.document(hit.id)
        document = {name: record[name] for name in _matching(list(record), wanted)}
        characters += sum(len(value) for value in document.values() if isinstance(value, str))
        if characters > _MOST_CHARACTERS:
            raise InputError(f"That is over {_MOST_CHARACTERS:,} characters. Ask for fewer rows, or for less with fl.")
        if "score" in wanted:
            document["score"] = hit.score
        documents.append(document)
    return documents


def _facets(hits: Hits, column: str, asked: SelectRequest) -> list[Any]:
    """Return a column's values and their counts in turn, in one flat list."""
    facets = [facet for facet in hits.facets(column, None) if facet.count >= asked.facet_mincount]
    default_order = "count" if asked.facet_limit > 0 else "index"
    if (asked.facet_sort or default_order) == "index":
        facets.sort(key=lambda facet: value_key(facet.value))
    shown = facets[: None if asked.facet_limit < 0 else asked.facet_limit]
    return [cell for facet in shown for cell in (as_text(facet.value), facet.count)]


def as_text(value: object) -> str:
    """Return a value as Solr spells it: `true`, or `2024-03-01T00:00:00Z`."""
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat() + "Z"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _highlighting(hits: Hits, fields: list[str], asked: SelectRequest) -> dict[str, dict[str, list[str]]]:
    """Return, by each hit's id, a marked snippet of each field that has a match."""
    snippets_by_id: dict[str, dict[str, list[str]]] = {}
    for hit, number in zip(hits, hits.document_numbers, strict=False):
        snippets_by_id[hit.id] = {}
        for field in fields:
            text, highlights = hits.snippet_of(number, field)
            if highlights:
                snippets_by_id[hit.id][field] = [_marked(text, highlights, asked)]
    return snippets_by_id


def _marked(text: str, highlights: list[tuple[int, int]], asked: SelectRequest) -> str:
    """Put tags around the matches. Clients put the result into pages as it is, so the text is always escaped."""
    pieces = []
    last_end = 0
    for start, end in highlights:
        pieces += [escape(text[last_end:start]), asked.hl_pre, escape(text[start:end]), asked.hl_post]
        last_end = end
    return "".join(pieces) + escape(text[last_end:])
