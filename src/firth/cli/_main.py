"""The `firth` program: it finds the command, runs it, and turns a mistake into a message and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

import firth
from firth.cli._terminal import reporting, say

# Each module, with the commands that it defines as `NAME_command`. A module is imported only when it is wanted.
_COMMANDS = {
    "_demo_command": ["demo"],
    "_store_commands": ["build", "add", "remove", "check", "info"],
    "_serve_commands": ["serve", "replicate"],
    "_crawl_command": ["crawl"],
    "_search_command": ["search"],
    "_text_commands": ["frequency", "concordance", "collocations", "preferences"],
    "_vector_commands": ["similar", "similarity", "analogy", "explain"],
    "_thesaurus_command": ["thesaurus"],
    "_document_commands": ["documents"],
    "_word_commands": ["words"],
    "_relation_commands": ["relations"],
    "_phrase_commands": ["phrases"],
    "_space_commands": ["space", "spaces", "models"],
    "_dimensions_command": ["dimensions"],
    "_evaluation_commands": ["evaluate", "tune", "plot"],
    "_exchange_commands": ["export", "import"],
}

# Written out, so that it fits on a screen and imports no command.
_HELP = """\
Usage: firth COMMAND STORE ...

Turn your own texts into vector spaces, and see the text behind every score.

Start here:
  build STORE INPUT...   Index files or folders, and give their words vectors
  similar STORE WORD     List a word's nearest neighbours
  serve STORE            Explore it all in the browser
  demo                   With no texts at hand, see what firth can do

Compare words:   similarity  explain  analogy  thesaurus  preferences
Read the text:   search  concordance  frequency  collocations
Apply to:        documents  words  relations  phrases
Make spaces:     space  spaces  dimensions  import  export
Judge spaces:    evaluate  tune  plot
Keep a store:    add  remove  crawl  info  check  models  replicate

A STORE is a folder that build makes. For more: firth COMMAND --help
For the version: firth --version"""


_FAILED = 1
_MISUSED = 2
_INTERRUPTED = 130


class _Program(click.Group):
    """A group that loads its commands from `_COMMANDS`, one at a time."""

    def get_help(self, ctx: click.Context) -> str:
        return _HELP

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module_name, names in _COMMANDS.items():
            if cmd_name in names:
                module = import_module(f"firth.cli.{module_name}")
                command: click.Command = getattr(module, f"{cmd_name}_command")
                return command
        from difflib import get_close_matches

        close_names = get_close_matches(cmd_name, self.list_commands(ctx), n=1)
        hint = f" Did you mean {close_names[0]}?" if close_names else ""
        raise click.UsageError(f"There is no command {cmd_name!r}.{hint}", ctx)


@click.group("firth", cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(firth.__version__, message="firth %(version)s")
def program() -> None:
    """Run the command that the first argument names."""


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        with reporting():
            status = program(list(arguments) or ["--help"], prog_name="firth", standalone_mode=False)
        return int(status or 0)
    except firth.FirthError as error:
        say(f"Error: {error}")
        return _FAILED
    except click.UsageError as error:
        command_path = error.ctx.command_path if error.ctx else "firth"
        say(f"Error: {error.format_message()}\nSee: {command_path} --help")
        return _MISUSED
    except MemoryError:
        say("Error: out of memory. Try a higher --min-count, or part of the corpus with --where.")
        return _FAILED
    except (KeyboardInterrupt, click.Abort):
        return _INTERRUPTED


def main() -> NoReturn:
    """Run the command in `sys.argv`, and exit with its status."""
    gc.set_threshold(50_000)  # The usual 700 spends a twentieth of a build on looking for cycles.
    sys.setswitchinterval(0.0005)  # Workers wait this long for the reader after each call to a kernel.
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # As after `| head`. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # On its way out, Python would look through all of NumPy and Numba for cycles to free.
    sys.exit(status)
