"""The examples in docstrings run, each in an empty folder, and print what they show."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import firth

SOURCE = Path(firth.__file__).parent


def modules_with_examples():
    for path in sorted(SOURCE.rglob("*.py")):
        if ">>> " in path.read_text("utf-8"):
            parts = path.relative_to(SOURCE.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


@pytest.mark.parametrize("name", list(modules_with_examples()))
def test_the_examples_print_what_they_show(name, tmp_path, monkeypatch):
    # With no globals, an example has to import what it uses, as its reader would.
    docstrings = [found for found in doctest.DocTestFinder().find(import_module(name), globs={}) if found.examples]
    assert docstrings
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    report = []
    for docstring in docstrings:
        folder = tmp_path / docstring.name
        folder.mkdir()
        monkeypatch.chdir(folder)
        runner.run(docstring, out=report.append)
    assert not report, "".join(report)
