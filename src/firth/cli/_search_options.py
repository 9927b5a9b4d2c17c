"""The options that choose a way of searching."""

import re
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._recipe_options import list_or_switch


def _field_weights(
    context: click.Context, parameter: click.Parameter, specs: tuple[str, ...]
) -> dict[str, float] | None:
    """Return the weights in specs such as `title=2`, `title^2` or `title:2`, or None if there are none."""
    weights = {}
    for spec in specs:
        match = re.fullmatch(r"(?P<field>.+?)[=^:](?P<weight>\d+\.?\d*|\.\d+)", spec)
        if not match:
            raise click.BadParameter("give a field and its weight, as in title=2")
        weights[match["field"]] = float(match["weight"])
    return weights or None


# All but --syntax are keywords of `Corpus.searcher`. Each is None unless the user gives it.
search_options = shared.together(
    click.option("--rank", metavar="SPEC", help="bm25, best, tfidf, lm or lsi. Default: bm25."),
    click.option(
        "--field",
        "fields",
        multiple=True,
        callback=_field_weights,
        metavar="NAME=WEIGHT",
        help="How much a field counts; 0 leaves it out. May be repeated.",
    ),
    click.option("--terms", type=click.Choice(["word", "stem", "lemma"]), help="What is matched. Default: stem."),
    click.option("--stop-words", metavar="FILE|auto|none", help="Default: English function words."),
    click.option("--expand", type=click.IntRange(0), metavar="N", help="Add N neighbours of each word, from --space."),
    click.option("--feedback", type=click.IntRange(0), metavar="N", help="Add the telling words of the first N hits."),
    click.option("--pagerank", type=float, metavar="SHARE", help="Let PageRank add up to this share of the top score."),
    click.option("--links", type=shared.PATH, metavar="FILE", help="Links for PageRank. Default: the column links."),
    click.option("--aligned", type=shared.PATH, metavar="STORE", help="Translations, to search across languages."),
    click.option("--query-language", metavar="CODE", help="The language of the queries, with --aligned."),
    click.option(
        "--syntax",
        type=click.Choice(["auto", "lucene", "plain"]),
        help="lucene refuses a faulty query. Default: auto, or plain for --queries.",
    ),
)


def chosen_searcher(
    corpus: "firth.Corpus", choices: dict[str, Any], *, space: str, encoding: str | None
) -> "firth.Searcher":
    """Return the searcher for the values of the options above, with any files and stores that they name read."""
    index = corpus.store.index()
    settings = {name: value for name, value in choices.items() if value is not None}
    if settings.get("stop_words"):
        settings["stop_words"] = list_or_switch(settings["stop_words"], index.language, encoding)
    if "links" in settings:
        from firth.read._links import read_links

        ids = {id_ for id_, _ in index.places()}
        settings["links"] = read_links(settings["links"], ids, index.language, encoding)
    if "aligned" in settings:
        settings["aligned"] = firth.Corpus.open(settings["aligned"])
    return corpus.searcher(space=space, **settings)
