"""Writes the two reference pages beside this file, from the commands' help and the library's docstrings."""

import dataclasses
import inspect
import re
import textwrap
from pathlib import Path
from types import FunctionType

import click

import firth
from firth._base._specs import summary, usage
from firth.cli._main import program

COMMANDS_OPENING = """\
# Command reference

This page lists every command with all its options, for when you know which command you want. It has the same text as
each command's help, and `generate.py` writes it from the code. The [manual](../../README.md#docs) explains the ideas.

```sh
firth similar --help
```"""

PYTHON_OPENING = """\
# Python reference

This page describes every public class and function, for those who use firth as a library. It has the same text as
Python's `help`, and `generate.py` writes it from the code. The [manual](../python.md) has an example to start from."""

# Users get these from a function, and never call their constructors.
NOT_CONSTRUCTED = (firth.Corpus, firth.Counts, firth.Searcher, firth.Space)
# Click ends the help of a number with its range, as in `[x>=1]`.
_NUMBER_RANGE = re.compile(r"\s*\[.*x[<>]=?.*\]")
# As doctest has it, an example runs from a prompt to the next blank line.
_EXAMPLE = re.compile(r"^ *>>> .*(?:\n *\S.*)*", re.MULTILINE)


def pages():
    """Return the text of each page, by its path."""
    folder = Path(__file__).parent
    return {
        folder / "commands.md": _page([COMMANDS_OPENING, *_command_paragraphs()]),
        folder / "python.md": _page([PYTHON_OPENING, *_module_paragraphs("firth", firth)]),
    }


def commands(group=program, prefix="firth"):
    """Yield the full name and the Click command of everything that can be run, in the order of the help."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def spec_kinds(command):
    """Return the classes of settings that a command's help lists, by the option that takes them as specs."""
    return command.groups() if hasattr(command, "groups") else {}


def public_members(kind):
    """Return the names of the methods and properties that a class itself offers to users."""
    return [
        name
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType | property | classmethod | staticmethod) and is_for_users(kind, name)
    ]


def is_for_users(kind, member):
    """Return whether the member of this name is public.

    A plain name may be meant only for firth's other packages. Such a member is declared by a base class, like a
    step's `learn`, or has a docstring that starts with `Internal:`.
    """
    hidden_bases = [base for base in kind.__mro__[1:] if base.__module__.startswith("firth")]
    is_hook = any(member in vars(base) for base in hidden_bases)
    is_internal = (getattr(kind, member).__doc__ or "").startswith("Internal:")
    return not (member.startswith("_") or is_hook or is_internal)


def is_called(thing):
    """Return whether users call a public thing, so that its parameters are public too."""
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    return callable(thing) and not is_error and thing not in NOT_CONSTRUCTED


def as_markdown(docstring):
    """Return a docstring without its indentation, and with each example in a fenced block."""

    def fenced(example):
        return f"```pycon\n{textwrap.dedent(example[0])}\n```"

    return _EXAMPLE.sub(fenced, inspect.cleandoc(docstring))


def _page(paragraphs):
    return "\n\n".join(paragraphs) + "\n"


def _table(heading, rows):
    """Return a table of two columns, of which the first is code."""
    lines = [f"| {heading} | |", "| --- | --- |"]
    for code, text in rows:
        cells = [cell.replace("|", "\\|") for cell in (f"`{code}`", text)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _command_paragraphs():
    """Yield each command's section. A table of specs is given once, under the first command that takes them."""
    listed_kinds = []
    for name, command in commands():
        context = click.Context(command)
        _, *arguments = command.collect_usage_pieces(context)  # The first piece is `[OPTIONS]`.
        yield f"## {name}"
        yield f"`{' '.join([name, *arguments])}`"
        # A backspace tells Click not to wrap a paragraph, and a star in help is a wildcard.
        yield inspect.cleandoc(command.help).replace("\b\n", "").replace("*", "\\*")
        options = [option.get_help_record(context) for option in command.params if isinstance(option, click.Option)]
        if options:
            yield _table("option", [(flags, _NUMBER_RANGE.sub("", text)) for flags, text in options])
        for option, kinds in spec_kinds(command).items():
            if kinds not in listed_kinds:
                listed_kinds.append(kinds)
                yield _table(f"`{option}`, with its defaults", [(usage(kind), summary(kind)) for kind in kinds])


def _module_paragraphs(module_name, module):
    """Yield a module's section, and then those of the public modules within it."""
    yield f"## {module_name}"
    yield inspect.getdoc(module).partition("\n")[0]
    inner_modules = {}
    for name in module.__all__:
        thing = getattr(module, name)
        if inspect.ismodule(thing):
            inner_modules[f"{module_name}.{name}"] = thing
            continue
        yield f"### {name}"
        yield from _entry(f"{module_name}.{name}", thing)
        if inspect.isclass(thing):
            for member in public_members(thing):
                yield from _entry(f"{name}.{member}", getattr(thing, member))
    for name, inner_module in inner_modules.items():
        yield from _module_paragraphs(name, inner_module)


def _entry(name, thing):
    """Yield a thing's name with any parameters, and then its docstring."""
    yield f"`{name}{_signature(thing)}`" if is_called(thing) else f"`{name}`"
    text = as_markdown(thing.__doc__ or "")
    # A dataclass with no docstring is given its signature as one.
    is_generated = dataclasses.is_dataclass(thing) and text.startswith(f"{thing.__name__}(")
    if text and not is_generated:
        yield text


def _signature(thing):
    """Return the parameters in brackets, without annotations, which each version of Python writes in its own way."""
    parameters = []
    for parameter in inspect.signature(thing).parameters.values():
        if parameter.name == "self":
            continue
        default = parameter.default
        is_computed = callable(default) or "factory" in repr(default)
        if is_computed and default is not parameter.empty:
            default = Ellipsis
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters)).replace("Ellipsis", "…")


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
