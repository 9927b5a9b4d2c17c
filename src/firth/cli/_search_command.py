"""The command that searches documents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

import firth
from firth._base._formats import Rows
from firth._base._report import note, some
from firth.cli import _options as shared
from firth.cli import _search_options
from firth.cli._choices_help import WithRankers
from firth.cli._draw import drawn, drawn_hits, drawn_shares
from firth.cli._render import Destination, Drawing
from firth.cli._terminal import say

if TYPE_CHECKING:
    from firth._api._search_view import SearchView
    from firth.search._hits import Hits
    from firth.search._searcher import Ranked


class _Command(WithRankers):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The query -owl must not write a file named wl. After a space, Click leaves it alone."""
        valued = {name for p in self.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
        spaced = [
            f" {word}" if before not in valued and re.match(r"-(?!-|[oh]$|k\d*$).", word) else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, spaced)


@click.command("search", cls=_Command)
@shared.store
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option("-k", type=shared.COUNT, metavar="N", help="The most hits for a query. Default: 10, or 1000 for trec.")
@click.option("--start", type=click.IntRange(0), default=0, metavar="N", help="Pass over the first N hits.")
@click.option("--sort", multiple=True, metavar="FIELD[:desc]", help="Order by this, not by score. May be repeated.")
@shared.where
@click.option("--like", multiple=True, metavar="ID", help="Find documents like this one. May be repeated.")
@click.option("--show", multiple=True, metavar="COLUMN", help="Add this field or column. May be repeated.")
@click.option("--facet", multiple=True, metavar="COLUMN", help="Count its values among all matches. May be repeated.")
@click.option("--explain", is_flag=True, help="Split each score into shares.")
@click.option("--queries", type=shared.PATH, metavar="FILE", help="Search for each query in this file.")
@_search_options.options
@shared.space
@shared.encoding
@shared.sheet
@shared.threads
@shared.answers_or("trec")
def search_command(
    store: Path, words: tuple[str, ...], queries: Path | None, k: int | None, out: Destination, **options: Any
) -> None:
    """Find the documents that suit a query best.

    \b
    A QUERY is plain words, or Lucene's syntax:
      'title:owl AND (hoot* OR "barn owl"~2) -mouse +year:[1900 TO 1950] colour~1 night^2'
    """
    from firth._api._search_view import SearchView

    _check(words, queries, out, options)
    corpus, encoding, sheet = firth.Corpus.open(store), options.pop("encoding"), options.pop("sheet")
    searcher = _search_options.searcher(corpus, _search_options.chosen(options), options.pop("space"), encoding)
    syntax, texts = options.pop("syntax") or ("plain" if queries else "auto"), {"1": " ".join(words)}
    if queries:
        from firth.read._queries import read_queries

        texts = read_queries(queries, corpus.store.index().language, encoding, sheet)
    if out.format == "trec":
        return out.write_lines(_trec(searcher.engine.stream(texts, k or 1000, options["where"], syntax)))
    view = SearchView(corpus, options.pop("show"), options.pop("facet"), options.pop("explain"), k or 10, out.format)
    if queries:
        del options["like"]
        pages = searcher.engine.pages(texts, view.k, syntax=syntax, **options)
        rows = ([id_, *row] for id_, hits in pages for row in view.rows(hits))
        return out.write(["query", *view.columns], rows, _drawing(view))
    hits = searcher.search(texts["1"], view.k, syntax=syntax, **options)
    out.write(view.columns, view.rows(hits), _drawing(view))
    return _summarise(hits, is_listed=out.format == "table" and not view.facets)


def _check(words: Sequence[str], queries: Path | None, out: Destination, options: dict[str, Any]) -> None:
    if bool(queries) == bool(words or options["like"]):
        raise click.UsageError("Give either a query, or a file of them with --queries. '*' matches everything.")
    views = [f"--{name}" for name in ("show", "facet", "explain") if options[name]]
    if len(views) > 1:
        raise click.UsageError(f"Choose one of {' and '.join(views)}.")
    unranked = views + [f"--{name}" for name in ("start", "sort", "like") if options[name]]
    if out.format == "trec" and unranked:
        raise click.UsageError(f"A TREC run has no place for {unranked[0]}.")


def _drawing(view: "SearchView") -> Drawing:
    drawing = drawn if view.facets else drawn_shares if view.explain else drawn_hits

    def draw(columns: list[str], rows: Rows) -> Iterable[str]:
        """A year is no quantity, to be drawn as 1,900."""
        as_typed = (
            [
                str(c) if n in view.values and isinstance(c, int | float) else c
                for n, c in zip(columns, row, strict=True)
            ]
            for row in rows
        )
        return drawing(columns, as_typed)

    return draw


def _summarise(hits: "Hits", is_listed: bool) -> None:
    for kind, origin in (("neighbour", "the space"), ("feedback", "feedback")):
        if added := [entry.term for entry in hits.added if entry.kind == kind]:
            note(f"Added from {origin}: {some(added, 15)}.")
    if is_listed and hits:
        direct = int(hits.is_direct_match.sum())
        related = f", of which {direct:,} match as typed" * (direct < hits.total)
        say(f"Hits {hits[0].rank:,} to {hits[-1].rank:,} of {hits.total:,}{related}.")
    elif not hits:
        say(f"There are only {hits.total:,} hits." if hits.total else "No document matches.")


def _trec(hits: Iterable["Ranked"]) -> Iterator[str]:
    spaced, is_noted = re.compile(r"\s"), False
    for hit in hits:
        query, id_ = hit.query, hit.id
        if spaced.search(query + id_):
            query, id_ = (spaced.sub(lambda match: quote(match[0]), name) for name in (query, id_))
            if not is_noted:
                note("A TREC run cannot have spaces in its ids, so they are written as %20.")
            is_noted = True
        yield f"{query} Q0 {id_} {hit.rank} {hit.score!r} firth\n"
