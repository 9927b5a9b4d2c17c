"""The command line. Nothing here is public but the commands.

A command parses its arguments, calls the library and renders the answer. Whatever else it would have to work out
belongs in the library, where Python users have it too.

How a command is found: for `firth similar`, `_main` looks up `similar` in its table `_COMMANDS`, imports the one
module that is named there, and runs its `similar_command`. `documents`, `words`, `relations` and `phrases` are Click
groups that are found in the same way, and hold their own subcommands.

To add a command:

1. Write `NAME_command` in the module for its subject; `analogy_command` in `_vector_commands` is a short model. Its
   docstring is its help. A parameter `**options` goes as it is to a library function with the same keywords.
2. Add NAME to `_COMMANDS` and `_HELP` in `_main`. A subcommand needs neither: decorate it with its group's `command`,
   as in `@relations_command.command("NAME")`. Help lists subcommands in the order in which they join the group.
3. Reach the library as `firth.Corpus` and so on, which load on first use, or import it inside the function. Help and
   simple look-ups must not load Numba or SciPy.
4. Raise `click.UsageError` for options that do not go together. `_main.run` prints that, or a `FirthError`, in a line
   or two.
5. In `tests/test_parity.py`, add it to `VERBS`, and to `COMMANDS_WITHOUT_ROUTES` unless `web` serves it.
6. Describe it in the manual. Then run `python docs/reference/generate.py` and `python -m tests.test_surface`, which
   write the reference from the help and record the promise.

What the commands share:

    _options          STORE, -k, --space and the like; `answers` adds --format and -o, and passes `out`
    _file_options     options that name a user's table or list
    _recipe_options   options that change a recipe
    _search_options   options that choose a way of searching
    _choices_help     help that lists the choices for a SPEC
    _render           `Destination`, the type of `out`, which writes a table in any format
    _draw             tables for people to read
    _terminal         notes, messages and progress bars, on standard error
    _summaries        the lines that say what a store or a space now holds
"""

from firth.cli._main import main

__all__ = ["main"]
