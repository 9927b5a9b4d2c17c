"""surface.txt lists what programs may rely on. Lines may be added to it, but never changed or removed."""

import inspect
from pathlib import Path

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


def surface():
    lines = set(python_names("firth", firth))
    for name in program.list_commands(None):
        options = [flag for p in program.get_command(None, name).params for flag in p.opts if flag[0] == "-"]
        lines |= {f"firth {name} {flag}".strip() for flag in ["", *options]}
    return lines


def test_the_public_surface_is_the_recorded_one():
    assert surface() == set(Path(__file__).with_name("surface.txt").read_text().splitlines())
