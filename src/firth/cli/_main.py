"""The `firth` program."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

import firth
from firth.cli import _demo, _space_commands, _store_commands, _text_commands, _vector_commands
from firth.cli._terminal import reporting, say

app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
for _command in (
    _demo.demo,
    _store_commands.build,
    _store_commands.add,
    _store_commands.remove,
    _store_commands.check,
    _store_commands.info,
    _text_commands.frequency,
    _text_commands.concordance,
    _text_commands.collocations,
    _vector_commands.similar,
    _vector_commands.similarity,
    _vector_commands.analogy,
    _vector_commands.explain,
    _space_commands.space,
    _space_commands.spaces,
    _space_commands.evaluate,
    _space_commands.export,
):
    app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"firth {firth.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn your own texts into vector spaces, and see the text behind every score. Start with: firth demo"""


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        with reporting():
            return int(app(list(arguments) or ["--help"], prog_name="firth", standalone_mode=False) or 0)
    except firth.FirthError as error:
        say(f"Error: {error}")
        return 1
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        say(f"Error: {error.format_message()}\nSee: {context.command_path if context else 'firth'} --help")
        return 2
    except MemoryError:
        say("Error: out of memory. Try a higher --min-count, or part of the corpus with --where.")
        return 1
    except (KeyboardInterrupt, typer.Abort):
        return 130


def main() -> NoReturn:
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # As after `| head`. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
