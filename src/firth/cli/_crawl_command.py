"""The command that makes a store from a web site."""

import time
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli import _options as shared
from firth.cli._summaries import report_build, report_change
from firth.read._crawl._job import CrawlJob


def _limit(flag: str, kind: Any, default: float, metavar: str, meaning: str) -> shared.Decorator:
    return click.option(flag, type=kind, default=default, metavar=metavar, help=f"{meaning} Default: {default}.")


@click.command("crawl")
@shared.store
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@_limit("--max-pages", shared.COUNT, CrawlJob.max_pages, "N", "The most pages to keep.")
@_limit("--max-depth", click.IntRange(0), CrawlJob.max_depth, "N", "The most links between a seed and a page.")
@_limit("--max-bytes", shared.COUNT, CrawlJob.max_bytes, "N", "Skip pages that are larger.")
@_limit("--delay", click.FloatRange(0), CrawlJob.delay, "SECONDS", "The time between requests to one host.")
@click.option("--language", metavar="CODE", help="Such as de, tr or zh. Default: en, or the store's own.")
@click.option("--no-space", is_flag=True, help="Index only.")
@click.option("--force", is_flag=True, help="Replace a store that is already there, instead of adding to it.")
def crawl_command(store: Path, language: str | None, no_space: bool, force: bool, **options: Any) -> None:
    """Index a web site, with its anchor texts and links.

    The crawl starts from each URL, obeys robots.txt and stays on those URLs' hosts.
    """
    from firth.store._snapshot import MANIFEST

    started = time.monotonic()
    site = firth.read.Site(**options)
    if force or not (store.expanduser() / MANIFEST).exists():
        corpus = firth.Corpus.build(store, site, language=language or "en", space=not no_space, force=force)
        report_build(store, corpus, started)
    else:
        corpus = firth.Corpus.open(store)
        if language:
            _check_same_language(store, corpus, language)
        corpus.add(site)
        report_change(store, corpus)


def _check_same_language(store: Path, corpus: "firth.Corpus", language: str) -> None:
    from firth.text._tokeniser import Tokeniser

    store_language = corpus.store.index().language
    if Tokeniser(language).language != store_language:
        raise firth.InputError(
            f"The language of {store} is {store_language}. Leave out --language, or replace it with --force."
        )
