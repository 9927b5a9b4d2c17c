"""surface.txt pins what programs may rely on: all that the user docs show, and no more.

After documenting something new, regenerate the reference, and run `python -m tests.test_surface` to pin it.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from firth.cli._main import program

from .docs import surface_in_code, surface_in_docs
from .docs.inputs import stand_ins
from .docs.manual import ROOT
from .docs.surface_file import Entry, read_surface, shortfalls, write_surface


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    """What the code has."""
    return surface_in_code.offered(stand_ins(tmp_path_factory.getbasetemp()), tmp_path_factory.mktemp("surface"))


@pytest.fixture(scope="module")
def documented(offered):
    """What the docs show."""
    return surface_in_docs.documented(offered)


def new_demands(current, pinned):
    """Return the parameters that a caller must now give, and did not have to."""
    if current.name.startswith(("firth ", "--")):
        # A command's flags are optional, and so is an argument in brackets.
        added = current.positional[len(pinned.positional) :]
        return added if added and not added[0].startswith("[") and not added[0].endswith("=") else []
    parameters = current.positional + current.named
    required = [name for name in parameters if not name.endswith("=") and not name.startswith("*")]
    return [name for name in required if name not in pinned.positional + pinned.named]


def test_all_that_is_pinned_still_works_in_that_form(offered):
    pinned = read_surface()
    assert shortfalls(offered, pinned) == []
    demands = {name: new_demands(offered[name], entry) for name, entry in pinned.items()}
    assert {name: parameters for name, parameters in demands.items() if parameters} == {}


def test_all_that_is_pinned_is_shown_in_the_docs(documented):
    assert shortfalls(documented, read_surface()) == []


def test_all_that_the_docs_show_is_pinned(documented):
    assert shortfalls(read_surface(), documented) == []


def test_no_public_name_command_or_flag_is_undocumented(offered, documented):
    without_columns = {name: replace(entry, columns=[]) for name, entry in offered.items()}
    assert shortfalls(documented, without_columns) == []


def test_the_manual_points_to_the_page_that_lists_the_routes():
    assert "the page `/api` lists them" in (ROOT / "docs" / "serving.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("pinned", "current", "is_kept"),
    [
        ("f(a, b=, *, c=) -> x", "f(a, b=, d=, *, e=, c=) -> y x", True),
        ("f(a, *, c=)", "f(a=, c=)", True),
        ("f(a, b=)", "f(a, d=, b=)", False),
        ("f(a, b=)", "f(a, *, b=)", False),
        ("f(a, b=)", "f(a, b)", False),
        ("f(a)", "f(a, *, c)", False),
        ("f()", "f(a=)", True),
        ("f()", "f", False),
        ("f(a) -> x", "f(a) -> y", False),
        ("firth f(STORE, *, --by a|b)", "firth f(STORE, [WORD], *, --by a|c|b, --new X)", True),
        ("firth f(STORE, *, --by a|b)", "firth f(STORE, *, --by a|c)", False),
        ("firth f(STORE, *, --all)", "firth f(STORE, *, --all X)", False),
        ("firth f(STORE)", "firth f(STORE, WORD)", False),
    ],
)
def test_what_counts_as_a_break(pinned, current, is_kept):
    pinned = Entry.parse(pinned)
    current = Entry.parse(current)
    assert (not current.lacks(pinned) and not new_demands(current, pinned)) == is_kept


def test_help_names_every_command_on_one_screen(cli):
    lines = cli("--help").out.splitlines()
    assert set(program.list_commands(None)) <= set(" ".join(lines).split())
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


def pin_what_the_docs_show():
    """Rewrite surface.txt from the docs, unless that would take something out of it."""
    with tempfile.TemporaryDirectory() as folder:
        documented = surface_in_docs.documented(surface_in_code.offered(stand_ins(Path(folder)), folder))
    lost = shortfalls(documented, read_surface())
    if lost:
        sys.exit("\n".join(["These are pinned, but are gone from the docs or the code:", *lost]))
    write_surface(documented)


if __name__ == "__main__":
    pin_what_the_docs_show()
