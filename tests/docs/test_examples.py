"""Every example in the manual is taken from its page and run, in order, in an empty folder.

The stores and files that an example names are small stand-ins, so only the form of its output can be checked: the
columns, or the wording of a message. Output is checked in full where the page itself supplies the input, and where
the real input is at hand.
"""

import doctest
import os
import re
import tomllib
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

from firth.cli._main import program

from .inputs import real_inputs, stand_ins
from .manual import MANUAL, ROOT, blocks_in, commands_in, commands_of, page_name
from .running import run_firth, serving_folder, serving_store

# A command that matches one of these patterns is parsed, but not run.
NOT_RUN = {
    r"^firth serve ": "never returns",
    r"^firth .* --scheduler |^dask |^srun |^sleep ": "is part of a job on a cluster",
    r"^pip install |^python -m spacy download ": "installs from the internet",
    r"^python3 run\.py |^\.ci/run": "installs from the internet, and may run these very tests",
    r"^python (-m )?benchmarks|^export FIRTH_DATA=": "is a benchmark, which takes minutes or hours",
    r"^python (-m tests|tests/|docs/)": "rewrites files of the project",
}
# What these pages show does not depend on the text in any store, so it must be printed to the letter.
EXACT_PAGES = ["docs/grammar.md"]
SPACY_MODEL = "en_core_web_sm"

_ADDRESS = re.compile(r"\b\w+://[^/\s\"']+")
_NUMBER = re.compile(r"\d[\d,.]*(e-\d+)?")


class Reader:
    """Someone who follows a page in the current folder, with the `inputs` at hand."""

    def __init__(self, inputs, cleanup):
        self._inputs = inputs
        self._cleanup = cleanup
        self._urls = {}

    def run_command(self, command):
        """Run one of firth's commands, check its status, and return the lines that a terminal would show."""
        program_name, *arguments = map(self._with_local_addresses, command.words)
        assert program_name == "firth", f"{command} is not firth's. If it cannot be run, say why in NOT_RUN."
        is_build = arguments[0] == "build"
        self._inputs.provide(arguments[2:] if is_build else arguments)  # The store that is built must not be there yet.
        printed = run_firth(arguments)
        shows_error = any(line.startswith("Error: ") for line in command.shown)
        assert printed.status == (1 if shows_error else 0), f"{command}\n{printed.err}"
        return (printed.err + printed.out).splitlines()

    def run_python(self, block, page):
        """Run a program, or a session whose output must be as shown. Each must import what it uses."""
        self._inputs.provide(re.findall(r'"([^"\n]+)"', block.text))
        source = self._with_local_addresses(block.text)
        if block.language == "python":
            # The blank lines make a traceback point to the line of the page.
            exec(compile("\n" * (block.line - 1) + source, page, "exec"), {})
        else:
            session = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), block.line - 1)
            report = []
            doctest.DocTestRunner().run(session, out=report.append)
            assert not report, "".join(report)

    def _with_local_addresses(self, text):
        return _ADDRESS.sub(lambda address: self._local_url(address[0]), text)

    def _local_url(self, address):
        """Start a server in place of the one at this address, and return its URL. No other is ever contacted."""
        if address not in self._urls:
            if address == "https://example.org":
                server = serving_folder(self._inputs.path("site"))
            elif address in ("http://127.0.0.1:8000", "http://primary:8000"):
                self._inputs.provide(["wiki.firth"])
                server = serving_store("wiki.firth")
            else:
                pytest.fail(f"No local server stands in for {address}.")
            self._urls[address] = self._cleanup.enter_context(server)
        return self._urls[address]


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "FIRTH_TOKEN":
            monkeypatch.delenv(name)


@pytest.fixture
def reader(empty_folder, tmp_path_factory, monkeypatch):
    inputs = stand_ins(tmp_path_factory.getbasetemp())
    monkeypatch.setenv("WNSEARCHDIR", str(inputs.path("installed-wordnet")))
    with ExitStack() as cleanup:
        yield Reader(inputs, cleanup)


def is_run(command):
    return not any(re.search(pattern, str(command)) for pattern in NOT_RUN)


def is_in_order(wanted, items):
    """Return whether each wanted text is among the items, in order. One that ends in `…` need only start an item."""
    remaining = iter(items)
    for text in wanted:
        opening = text.removesuffix(" …")
        if not any(item == text or (opening != text and item.startswith(opening)) for item in remaining):
            return False
    return True


def has_form(shown, printed):
    """Return whether the first line shown, a header or a message, was printed, with any numbers and more columns."""
    wanted = _NUMBER.sub("0", shown[0]).split()
    return any(is_in_order(wanted, _NUMBER.sub("0", line).split()) for line in printed)


def is_excerpt(shown, printed):
    """Return whether the lines shown are some of the rows printed, in order, with some of their columns."""

    def cells(line):
        return re.split(r" {2,}", line.strip())

    remaining = iter(printed)
    return all(any(is_in_order(cells(row), cells(line)) for line in remaining) for row in shown)


def difference(command, printed):
    return "\n".join([str(command), "The page shows:", *command.shown, "firth printed:", *printed[:40]])


@pytest.mark.parametrize("page", MANUAL, ids=page_name)
def test_the_examples_run_and_show_the_right_columns(page, reader):
    for block in blocks_in(page.read_text("utf-8")):
        if block.file:
            Path(block.file).write_text(block.text, "utf-8")
        elif block.language in ("python", "pycon"):
            reader.run_python(block, page)
        for command in filter(is_run, commands_in(block)):
            if SPACY_MODEL in command.words and not find_spec(SPACY_MODEL):
                pytest.skip(f"the examples ran up to one that needs spaCy's model {SPACY_MODEL}")
            printed = reader.run_command(command)
            if command.shown and page_name(page) in EXACT_PAGES:
                assert printed[-len(command.shown) :] == command.shown, difference(command, printed)
            elif command.shown:
                assert has_form(command.shown, printed), difference(command, printed)


def test_the_examples_on_real_inputs_show_what_is_printed(data, empty_folder, tmp_path_factory):
    inputs = real_inputs(tmp_path_factory.mktemp("real"), data)
    used = set()
    with ExitStack() as cleanup:
        reader = Reader(inputs, cleanup)
        for command in (command for page in MANUAL for command in commands_of(page)):
            names = inputs.makers.keys() & command.words
            if names and command.shown:
                printed = reader.run_command(command)
                assert is_excerpt(command.shown, printed), difference(command, printed)
                used |= names
    assert used == inputs.makers.keys()


def test_output_that_differs_is_noticed():
    printed = ["item     similarity  frequency", "violins       0.923        189", "viola d'amore   0.9   14"]
    assert has_form(["item  frequency"], printed)
    assert not has_form(["frequency  item"], printed)
    assert not has_form(["item  score"], printed)
    assert is_excerpt(["violins  189", "viola …  14"], printed)
    assert not is_excerpt(["violins  0.924"], printed)
    assert not is_excerpt(["viola  14"], printed)
    assert not is_excerpt(["viola …  14", "violins  189"], printed)


def parse_with_click(command, arguments):
    """Parse arguments as a Click command or group would, and raise its error if they are wrong."""
    while isinstance(command, click.Group):
        name, *arguments = arguments
        command = command.get_command(None, name)
        assert command, f"There is no command {name}."
    command.make_context(command.name, arguments)


def check_without_running(words):
    """Check that the program, script or extras that a command names exist, and that its options are known."""
    match words:
        case ["firth", *arguments]:
            parse_with_click(program, arguments)
        case ["dask", "scheduler" | "worker" as name, *arguments]:
            parse_with_click(pytest.importorskip(f"distributed.cli.dask_{name}").main, arguments)
        case ["srun", _, *job]:
            check_without_running(job)
        case ["pip", "install", requirement]:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
            extras = re.fullmatch(r"\.\[(.+)\]", requirement)[1].split(",")
            assert set(extras) <= project["optional-dependencies"].keys()
        case ["python", "-m", "spacy", "download", model]:
            assert model == SPACY_MODEL
        case ["python3", "run.py", task, *paths]:
            assert f"python3 run.py {task}" in (ROOT / "run.py").read_text("utf-8")
            assert [path for path in paths if not (ROOT / path).exists()] == []
        case ["python", "-m", module, *_]:
            assert (ROOT / f"{module.replace('.', '/')}.py").is_file()
        case ["python", script, *_] | [script]:
            assert (ROOT / script).is_file()
        case _:
            assert words[0] in ("export", "sleep")


@pytest.mark.parametrize(
    "command", [command for page in MANUAL for command in commands_of(page) if not is_run(command)], ids=str
)
def test_the_commands_that_cannot_run_are_well_formed(command):
    check_without_running(command.words)
