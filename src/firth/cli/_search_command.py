"""The command that searches documents."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import firth
from firth._base._report import note, some
from firth.cli import _options as shared
from firth.cli._choices_help import WithRankers
from firth.cli._render import Destination
from firth.cli._search_drawing import drawing_for
from firth.cli._search_options import chosen_searcher, search_options
from firth.cli._terminal import say

if TYPE_CHECKING:
    from firth.search._hits import Hits

_PAGE_HITS = 10
_TREC_HITS = 1000
_MOST_ADDED_TERMS_LISTED = 15
# The start of a word such as -owl. It is not a long option, nor -o, -h, -k or -k5.
_EXCLUDED_WORD = r"-(?!-|[oh]$|k\d*$)."


class _SearchCommand(WithRankers):
    """A command that takes `-owl` as part of the query, where Click would write a file named `wl`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [parameter for parameter in self.params if isinstance(parameter, click.Option)]
        flags_with_values = {flag for option in options if not option.is_flag for flag in option.opts}
        protected = []
        previous = ""
        for argument in args:
            is_excluded_word = previous not in flags_with_values and re.match(_EXCLUDED_WORD, argument)
            # After a space, Click leaves it alone.
            protected.append(f" {argument}" if is_excluded_word else argument)
            previous = argument
        return super().parse_args(ctx, protected)


@click.command("search", cls=_SearchCommand)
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
@search_options
@shared.space
@shared.encoding
@shared.sheet
@shared.threads
@shared.answers_or("trec")
def search_command(
    store: Path,
    words: tuple[str, ...],
    k: int | None,
    start: int,
    sort: tuple[str, ...],
    where: tuple[str, ...],
    like: tuple[str, ...],
    show: tuple[str, ...],
    facet: tuple[str, ...],
    explain: bool,
    queries: Path | None,
    syntax: str | None,
    space: str,
    encoding: str | None,
    sheet: str | None,
    out: Destination,
    **choices: Any,
) -> None:
    """Find the documents that suit a query best.

    \b
    A QUERY is plain words, or Lucene's syntax:
      'title:owl AND (hoot* OR "barn owl"~2) -mouse +year:[1900 TO 1950] colour~1 night^2'
    """
    from firth._api._search_view import SearchView

    if bool(queries) == bool(words or like):
        raise click.UsageError("Give either a query, or a file of them with --queries. '*' matches everything.")
    view_flags = _flags_given(show=show, facet=facet, explain=explain)
    if len(view_flags) > 1:
        raise click.UsageError(f"Choose one of {' and '.join(view_flags)}.")
    page_flags = view_flags + _flags_given(start=start, sort=sort, like=like)
    if out.format == "trec" and page_flags:
        raise click.UsageError(f"A TREC run has no place for {page_flags[0]}.")

    corpus = firth.Corpus.open(store)
    searcher = chosen_searcher(corpus, choices, space=space, encoding=encoding)
    syntax = syntax or ("plain" if queries else "auto")
    typed_query = " ".join(words)
    if queries:
        from firth.read._queries import read_queries

        texts_by_name = read_queries(queries, corpus.store.index().language, encoding, sheet)
    else:
        texts_by_name = {"1": typed_query}

    if out.format == "trec":
        from firth.search._trec import trec_lines

        out.write_lines(trec_lines(searcher.engine.stream(texts_by_name, k or _TREC_HITS, where, syntax)))
        return
    view = SearchView(corpus, shown=show, facets=facet, explain=explain, k=k or _PAGE_HITS, format_=out.format)
    if queries:
        pages = searcher.engine.pages(texts_by_name, view.k, start=start, sort=sort, where=where, syntax=syntax)
        rows = ([name, *row] for name, hits in pages for row in view.rows(hits))
        out.write(["query", *view.columns], rows, drawing_for(view))
    else:
        hits = searcher.search(typed_query, view.k, start=start, sort=sort, where=where, like=like, syntax=syntax)
        out.write(view.columns, view.rows(hits), drawing_for(view))
        _summarise(hits, is_listed=out.format == "table" and not facet)


def _flags_given(**values: object) -> list[str]:
    return [f"--{name}" for name, value in values.items() if value]


def _summarise(hits: "Hits", *, is_listed: bool) -> None:
    """Say which terms were added to the query; and if the hits were listed for a person, how many there are."""
    for kind, origin in (("neighbour", "the space"), ("feedback", "feedback")):
        added_terms = [entry.term for entry in hits.added if entry.kind == kind]
        if added_terms:
            note(f"Added from {origin}: {some(added_terms, _MOST_ADDED_TERMS_LISTED)}.")
    if not hits:
        say(f"There are only {hits.total:,} hits." if hits.total else "No document matches.")
    elif is_listed:
        direct_count = int(hits.is_direct_match.sum())
        clause = f", of which {direct_count:,} match as typed" if direct_count < hits.total else ""
        say(f"Hits {hits[0].rank:,} to {hits[-1].rank:,} of {hits.total:,}{clause}.")
