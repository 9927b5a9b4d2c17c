"""The options that choose a way of searching."""

import re
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._recipe_options import word_list

NAMES = (
    *("rank", "fields", "terms", "stop_words", "expand", "feedback", "pagerank", "links", "aligned", "query_language"),
)


def _weights(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, float] | None:
    matches = [re.fullmatch(r"(.+?)[=^:](\d+\.?\d*|\.\d+)", spec) for spec in given]
    if not all(matches):
        raise click.BadParameter("give a field and its weight, as in title=2")
    return {match[1]: float(match[2]) for match in matches if match} or None


options = shared.together(
    click.option("--rank", metavar="SPEC", help="bm25, best, tfidf, lm or lsi. Default: bm25."),
    click.option(
        "--field",
        "fields",
        multiple=True,
        callback=_weights,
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


def chosen(given: dict[str, Any]) -> dict[str, Any]:
    """Those that were given. They are all taken out of `given`."""
    return {name: value for name in NAMES if (value := given.pop(name)) is not None}


def searcher(corpus: "firth.Corpus", choices: dict[str, Any], space: str, encoding: str | None) -> "firth.Searcher":
    index, settings = corpus.store.index(), dict(choices)
    if stop_words := settings.get("stop_words"):
        is_file = stop_words not in ("auto", "none")
        settings["stop_words"] = (
            word_list(Path(stop_words), index.language, encoding) if is_file else stop_words == "auto"
        )
    if "links" in settings:
        from firth.read._links import read_links

        settings["links"] = read_links(settings["links"], {id_ for id_, _ in index.places()}, index.language, encoding)
    if "aligned" in settings:
        settings["aligned"] = firth.Corpus.open(settings["aligned"])
    return corpus.searcher(space=space, **settings)
