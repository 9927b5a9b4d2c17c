"""The `firth` program."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

import firth
from firth.cli._terminal import reporting, say

# A command's module is imported only when it is wanted.
_COMMANDS = {
    "_demo": ["demo"],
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


class _Program(click.Group):
    def get_help(self, ctx: click.Context) -> str:
        return _HELP

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _COMMANDS.items():
            if cmd_name in names:
                command: click.Command = getattr(
                    import_module(f"firth.cli.{module}"), cmd_name.replace("-", "_") + "_command"
                )
                return command
        from difflib import get_close_matches

        close = get_close_matches(cmd_name, self.list_commands(ctx), 1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise click.UsageError(f"There is no command {cmd_name!r}.{hint}", ctx)


@click.group("firth", cls=_Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(firth.__version__, message="firth %(version)s")
def program() -> None:
    """Every command."""


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        with reporting():
            return int(program(list(arguments) or ["--help"], prog_name="firth", standalone_mode=False) or 0)
    except firth.FirthError as error:
        say(f"Error: {error}")
        return 1
    except click.UsageError as error:
        say(f"Error: {error.format_message()}\nSee: {error.ctx.command_path if error.ctx else 'firth'} --help")
        return 2
    except MemoryError:
        say("Error: out of memory. Try a higher --min-count, or part of the corpus with --where.")
        return 1
    except (KeyboardInterrupt, click.Abort):
        return 130


def main() -> NoReturn:
    gc.set_threshold(50_000)  # The usual 700 spends a twentieth of a build on looking for cycles.
    sys.setswitchinterval(0.0005)  # Workers wait this long for the reader after each call to a kernel.
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # As after `| head`. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
