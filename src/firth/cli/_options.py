"""Arguments and options that several commands share."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import firth
from firth.cli._render import FORMATS, Destination, check_only_cells

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

PATH = click.Path(path_type=Path, readable=False)
COUNT = click.IntRange(1)


def together(*decorators: Decorator) -> Decorator:
    """Return one decorator that acts as these would, written one above the other."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def limit(default: int, what: str = "rows") -> Decorator:
    """Return the option -k, whose help says `what` it limits."""
    return click.option("-k", type=COUNT, default=default, metavar="N", help=f"The most {what}. Default: {default}.")


def answers_or(*special_formats: str) -> Decorator:
    """Return a decorator that adds --format and -o, and passes them as one `Destination`, named `out`.

    --format also accepts the `special_formats`, which the command must write itself.
    """

    def decorate(function: Function) -> Function:
        formats = click.Choice([*FORMATS, *special_formats])

        @click.option("--format", type=formats, help="Default: what -o's name implies, or table.")
        @click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to this file.")
        @wraps(function)
        def command(format: str | None, output: Path | None, **options: Any) -> None:
            if output:
                if _is_an_input(output, options):
                    check_only_cells(output, "Give another -o.")
                suffix = output.suffix.lower().removeprefix(".")
                if not format and suffix in special_formats:
                    format = suffix
            function(out=Destination(format, output), **options)

        return command

    return decorate


def _is_an_input(output: Path, options: dict[str, Any]) -> bool:
    inputs = [value for value in options.values() if isinstance(value, Path) and value.is_file()]
    return output.is_file() and any(output.samefile(path) for path in inputs)


def _use_threads(context: click.Context, parameter: click.Parameter, threads: int | None) -> None:
    if threads:
        os.environ["FIRTH_THREADS"] = str(threads)


def resources(function: Function) -> Function:
    """Add --threads, --memory and --scheduler, and run the command within them. It does not see their values."""

    @threads
    @click.option("--memory", metavar="SIZE", help="A budget, such as 2GB. Default: three quarters of the machine's.")
    @click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask scheduler.")
    @wraps(function)
    def command(memory: str | None, scheduler: str | None, **options: Any) -> None:
        with firth.resources(memory=memory, scheduler=scheduler):
            function(**options)

    return command


answers = answers_or()
store = click.argument("store", type=PATH)
space = click.option("--space", default="words", metavar="NAME", help="The space to use. Default: words.")
where = click.option(
    "--where", multiple=True, metavar="CONDITION", help='Only documents such that, say, "year>=1900". May be repeated.'
)
measure = click.option("--measure", metavar="SPEC", help="Such as lin or jaccard. Default: the space's own.")
encoding = click.option("--encoding", metavar="NAME", help="The encoding of text files, such as cp1251.")
sheet = click.option("--sheet", metavar="NAME", help="The sheet to read in a workbook.")
threads = click.option(
    "--threads", type=COUNT, metavar="N", callback=_use_threads, expose_value=False, help="Default: one for each core."
)


def word_list(path: Path, language: str, encoding: str | None) -> list[str]:
    """Return the words that a file lists. An empty list is an error."""
    from firth.read._word_lists import read_words

    words = read_words(path, language=language, encoding=encoding)
    if not words:
        raise firth.InputError(f"{path} lists no words.")
    return words
