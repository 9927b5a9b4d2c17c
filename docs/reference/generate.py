"""Writes the two pages beside this file, from the commands' help and the library's docstrings."""

import dataclasses
import inspect
import re
from pathlib import Path

import click

import firth
from firth._base._specs import summary, usage
from firth.cli._main import program

NOTICE = "`generate.py` writes this page from the code. The [manual](../../README.md#docs) explains the ideas."


def cell(text):
    return text.replace("|", "\\|")


def commands(group=program, prefix="firth"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def command_page():
    lines, listed = ["# Command reference", "", NOTICE], set()
    for name, command in commands():
        context = click.Context(command)
        arguments = " ".join(command.collect_usage_pieces(context)[1:])
        about = inspect.cleandoc(command.help).replace("\b\n", "").replace("*", "\\*")
        lines += ["", f"## {name}", "", f"`{name} {arguments}`", "", about]
        options = [own.get_help_record(context) for own in command.params if isinstance(own, click.Option)]
        lines += ["", "| option | |", "| --- | --- |"] * bool(options)
        lines += [
            cell(f"`{flag}`").join(["| ", " | "]) + cell(re.sub(r"\s*\[.*x[<>]=?.*\]", "", text)) + " |"
            for flag, text in options
        ]
        for option, kinds in command.groups().items() if hasattr(command, "groups") else ():
            if tuple(kinds) not in listed:
                listed.add(tuple(kinds))
                lines += ["", f"| `{option}`, with its defaults | |", "| --- | --- |"]
                lines += [f"| `{cell(usage(kind))}` | {cell(summary(kind))} |" for kind in kinds]
    return "\n".join(lines) + "\n"


def signature(thing):
    """With no annotations, which each version of Python writes in its own way."""
    parameters = []
    for own in inspect.signature(thing).parameters.values():
        default = Ellipsis if callable(own.default) or "factory" in repr(own.default) else own.default
        parameters += [own.replace(annotation=own.empty, default=own.default if own.default is own.empty else default)]
    return str(inspect.Signature([own for own in parameters if own.name != "self"])).replace("Ellipsis", "…")


def entry(name, thing, is_made=True):
    is_called = callable(thing) and is_made and not (inspect.isclass(thing) and issubclass(thing, Exception))
    text = inspect.cleandoc(thing.__doc__ or "")
    is_generated = dataclasses.is_dataclass(thing) and text.startswith(f"{thing.__name__}(")
    return ["", f"`{name}{signature(thing) if is_called else ''}`", *["", text] * bool(text and not is_generated)]


def is_for_users(kind, member):
    """A plain name may be meant only for firth's other packages. Such a member is declared by a base class that is
    not public, like a step's `learn`, or has a docstring that starts with `Internal:`.
    """
    hidden_bases = [base for base in kind.__mro__[1:] if base.__module__.startswith("firth")]
    is_hook = any(member in vars(base) for base in hidden_bases)
    is_internal = (getattr(kind, member).__doc__ or "").startswith("Internal:")
    return not (member.startswith("_") or is_hook or is_internal)


def described(name, module):
    lines = ["", f"## {name}", "", inspect.getdoc(module).partition("\n")[0]]
    members = {own: getattr(module, own) for own in module.__all__}
    for own, thing in members.items():
        if not inspect.ismodule(thing):
            lines += [
                "",
                f"### {own}",
                *entry(f"{name}.{own}", thing, own not in ("Corpus", "Counts", "Searcher", "Space")),
            ]
        for method, value in vars(thing).items() if inspect.isclass(thing) else ():
            if is_for_users(thing, method) and isinstance(value, property | classmethod | type(entry)):
                lines += entry(f"{own}.{method}", getattr(thing, method))
    inner = (described(f"{name}.{own}", thing) for own, thing in members.items() if inspect.ismodule(thing))
    return lines + [line for own in inner for line in own]


def pages():
    python = "\n".join(["# Python reference", "", NOTICE, *described("firth", firth)]) + "\n"
    return {Path(__file__).with_name("commands.md"): command_page(), Path(__file__).with_name("python.md"): python}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
