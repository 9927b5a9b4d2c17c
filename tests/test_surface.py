"""surface.txt lists what programs may rely on. Lines may be added to it, but never changed or removed."""

import inspect
from pathlib import Path

import click

import firth
from firth.cli._main import program


def python_names(name, thing):
    yield name
    if inspect.ismodule(thing):
        for member in thing.__all__:
            yield from python_names(f"{name}.{member}", getattr(thing, member))
        return
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    if inspect.isclass(thing) and not is_error:
        for member in dir(thing):
            if member[0] != "_":
                yield from python_names(f"{name}.{member}", getattr(thing, member))
    if callable(thing) and not is_error and thing not in (firth.Corpus, firth.Counts, firth.Searcher, firth.Space):
        parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
        for place, parameter in enumerate(parameters, 1):
            yield f"{name}({parameter.name}{'=' if parameter.kind == parameter.KEYWORD_ONLY else f' #{place}'})"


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
    return lines


def test_the_public_surface_is_the_recorded_one():
    assert surface() == set(Path(__file__).with_name("surface.txt").read_text().splitlines())
