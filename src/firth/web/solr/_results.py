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
    fields = field_names(corpus.store.index())
    weights = dict.fromkeys(fields, 0) | {asked.df: 1} if asked.df else None
    order = [key for key in asked.sort.split(",") if key.strip()]
    searcher = corpus.searcher(fields=weights)
    hits = searcher.engine.filtered(asked.q, asked.fq, max(asked.rows, 1), asked.start, order)
    del hits[asked.rows :]
    wanted = _names(asked.fl) or ["*"]
    found: dict[str, Any] = {"numFound": hits.total, "start": asked.start}
    if "score" in wanted:
        found["maxScore"] = hits.top_score
    answer: dict[str, Any] = {"response": found | {"numFoundExact": True, "docs": _documents(corpus, hits, wanted)}}
    if asked.facet:
        counts = {name: _facets(hits, name, asked) for name in asked.facet_field}
        unused: dict[str, Any] = {f"facet_{kind}": {} for kind in ("ranges", "intervals", "heatmaps")}
        answer["facet_counts"] = {"facet_queries": {}, "facet_fields": counts} | unused
    if asked.hl:
        marked = _matching(fields, _names(asked.hl_fl) or ["*"])
        answer["highlighting"] = {
            hit.id: {name: [text] for name in marked if (text := _marked(*hits.snippet_of(number, name), asked))}
            for hit, number in zip(hits, hits.document_numbers, strict=False)
        }
    return answer


def _names(lists: Sequence[str]) -> list[str]:
    return re.findall(r"[^,\s]+", ",".join(lists))


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(glob(plain(pattern))(plain(name)) for pattern in patterns)]


def _documents(corpus: Corpus, hits: Hits, wanted: list[str]) -> list[dict[str, Any]]:
    documents, size = [], 0
    for hit in hits:
        record = corpus.document(hit.id)
        own = {name: record[name] for name in _matching(list(record), wanted)}
        if (size := size + sum(len(value) for value in own.values() if isinstance(value, str))) > _MOST_CHARACTERS:
            raise InputError(f"That is over {_MOST_CHARACTERS:,} characters. Ask for fewer rows, or for less with fl.")
        documents.append(own | ({"score": hit.score} if "score" in wanted else {}))
    return documents


def _facets(hits: Hits, column: str, asked: SelectRequest) -> list[Any]:
    """Values and counts in turn."""
    facets = [own for own in hits.facets(column, None) if own.count >= asked.facet_mincount]
    if (asked.facet_sort or ("count" if asked.facet_limit > 0 else "index")) == "index":
        facets.sort(key=lambda own: value_key(own.value))
    shown = facets[: None if asked.facet_limit < 0 else asked.facet_limit]
    return [cell for own in shown for cell in (as_text(own.value), own.count)]


def as_text(value: object) -> str:
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat() + "Z"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _marked(text: str, highlights: list[tuple[int, int]], asked: SelectRequest) -> str:
    """Clients put this into pages as it is, so the text is always escaped."""
    marked, at = "", 0
    for start, end in highlights:
        marked += escape(text[at:start]) + asked.hl_pre + escape(text[start : (at := end)]) + asked.hl_post
    return marked and marked + escape(text[at:])
