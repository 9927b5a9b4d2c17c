"""surface.txt lists what programs may rely on. Lines may be added to it, but never changed or removed.

Run this file to add the new ones.
"""

import dataclasses
import inspect
import re
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import click

import firth
from firth.cli._main import program
from firth.web._application import application

ROWS = {"Hits": "Hit", "Thesaurus": "ThesaurusEntry", "Taxonomy": "Link"}
RECORD = Path(__file__).with_name("surface.txt")


def python_names(name, thing):
    yield name
    if inspect.ismodule(thing):
        for member in thing.__all__:
            yield from python_names(f"{name}.{member}", getattr(thing, member))
        return
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    if inspect.isclass(thing) and not is_error:
        for member in {own for kind in thing.__mro__ if kind.__module__.startswith("firth") for own in vars(kind)}:
            if member[0] != "_":
                yield from python_names(f"{name}.{member}", getattr(thing, member))
    if callable(thing) and not is_error and thing not in (firth.Corpus, firth.Counts, firth.Searcher, firth.Space):
        parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        for place, parameter in enumerate(parameters, 1):
            yield f"{name}({parameter.name}{'=' if parameter.kind == parameter.KEYWORD_ONLY else f' #{place}'})"
        yield from (f"{name}().{column}" for column in columns(thing))


def columns(function):
    """The fields of the records that it returns, which are also its command's columns."""
    module = sys.modules[function.__module__]
    for name in re.findall(r"\b[A-Z]\w+", str(getattr(function, "__annotations__", {}).get("return"))):
        home = re.search(rf"from (firth\S+) import [\w, ]*\b{name}\b", inspect.getsource(module))
        kind = getattr(import_module(home[1]) if home else module, ROWS.get(name, name), None)
        if dataclasses.is_dataclass(kind):
            yield from (field.name for field in dataclasses.fields(kind) if field.name[0] != "_")


def commands(group=program):
    """Each command and sub-command, with its options."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield name, [flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"]
        if isinstance(command, click.Group):
            yield from ((f"{name} {inner}", flags) for inner, flags in commands(command))


def surface():
    lines = set(python_names("firth", firth))
    for name, flags in commands():
        lines |= {f"firth {name} {flag}".strip() for flag in ["", *flags]}
    for path, methods in application(SimpleNamespace(name="store"))._app.openapi()["paths"].items():
        lines |= {f"GET {path}", *(f"GET {path}?{own['name']}" for own in methods["get"].get("parameters", ()))}
    return lines


def test_the_public_surface_is_the_recorded_one():
    assert surface() == set(RECORD.read_text().splitlines())


def test_help_names_every_command_on_one_screen(cli):
    lines = cli("--help").out.splitlines()
    assert set(program.list_commands(None)) <= set(" ".join(lines).split())
    assert (len(lines) <= 24, max(map(len, lines)) <= 80) == (True, True)


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(surface() | set(RECORD.read_text().splitlines()))))
