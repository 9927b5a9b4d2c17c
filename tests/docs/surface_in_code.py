"""The names, parameters and columns that firth has, found from its code and by running it."""

import dataclasses
import inspect
import json
import re
import runpy
import shlex
import sys
import typing
from contextlib import chdir

import click
import httpx

import firth
from firth._base._specs import usage
from firth.cli._main import program

from .manual import REFERENCE
from .running import run_firth, serving_store
from .surface_file import Entry, by_name
from .surface_in_docs import spec_entry

GENERATOR = runpy.run_path(REFERENCE / "generate.py")

# These are run in order, on the stand-ins, to see their columns. Each must give at least one row.
SAMPLES = """
info wiki.firth
spaces wiki.firth
frequency wiki.firth violin
concordance wiki.firth violin
collocations wiki.firth violin
preferences parsed.firth drink obj
search wiki.firth violin
search wiki.firth violin --facet topic
search wiki.firth violin --explain
search wiki.firth --queries queries.jsonl
similar wiki.firth violin
similarity wiki.firth violin cello --interval
analogy wiki.firth paris france rome
explain wiki.firth violin cello
thesaurus wiki.firth
dimensions wiki.firth
evaluate wiki.firth men3000.tsv
tune wiki.firth men3000.tsv --reduce none
documents cluster wiki.firth --method average
documents train wiki.firth topics --label-column topic
documents classify wiki.firth topics violin
documents route wiki.firth topics violin
documents grade wiki.firth answers.csv --calibrate quiz
documents segment wiki.firth --file choi.txt --lines
documents answer wiki.firth "Who wrote Animal Farm?"
documents duplicates wiki.firth
models wiki.firth
words cluster wiki.firth --method average
words classify wiki.firth --seeds good=good --seeds bad=bad superb
words senses wiki.firth bank --save banks
words disambiguate wiki.firth banks "the muddy bank"
words spell wiki.firth their,there "They sold there house."
words expand wiki.firth mozart
words expand wiki.firth mozart --facts "X was born in Y"
words expand wiki.firth --thesaurus classes.csv viola
words roles wiki.firth eat child --examples roles.csv
words synonyms tickets.firth
words shift speeches.firth year<1975 year>=1975 --word mass
words shift speeches.firth year<1975 year>=1975 --word mass --timeline
words suggest citations.csv --item-column cited --context-column by
relations patterns wiki.firth mason:stone
relations similarity wiki.firth mason:stone potter:clay
relations explain wiki.firth mason:stone potter:clay
relations choose wiki.firth mason:stone potter:clay paris:france
relations choose wiki.firth --questions analogies.csv
relations cluster wiki.firth --pairs relations.csv
relations questions wiki.firth --clusters 6
relations paraphrases wiki.firth "X causes Y"
relations classify wiki.firth links mozart:vienna
relations search wiki.firth "X causes cancer"
relations taxonomy wiki.firth
relations map wiki.firth "mason, stone" "clay, potter"
phrases similarity wiki.firth "dog bites man" "man bites dog"
phrases explain wiki.firth "dog bites man" "man bites dog"
phrases similar wiki.firth "win battle"
phrases vector wiki.firth "win battle"
phrases derive wiki.firth "the dog bites the man"
phrases compositionality wiki.firth "red tape"
phrases plausibility wiki.firth "dog chases cat"
phrases preferences wiki.firth eat object
"""


def offered(inputs, folder):
    """Return all that firth offers, by name. It is run on copies of the stand-in `inputs`, in an empty `folder`."""
    with chdir(folder):
        inputs.provide(SAMPLES.split())
        run_firth(["relations", "train", "wiki.firth", "links", "relations.csv"])  # This prints no table.
        corpus = firth.Corpus.open("wiki.firth")
        commands = list(_commands())
        return by_name([*commands, *_module("firth", firth), *_attributes(corpus), *_routes("wiki.firth")])


def _commands():
    """Yield an entry for the program, each command and each spec."""
    columns = _command_columns()
    yield Entry("firth", named=[flag for flag in ("--help", "--version") if run_firth([flag]).status == 0])
    for name, command in GENERATOR["commands"](program):
        _, *arguments = command.collect_usage_pieces(click.Context(command))
        options = [option for option in command.params if isinstance(option, click.Option)]
        flags = [flag for option in options for flag in _flags(option)]
        yield Entry(name, " ".join(arguments).split(), flags, columns.get(name, []))
        for option, kinds in GENERATOR["spec_kinds"](command).items():
            yield from (spec_entry(option, usage(kind)) for kind in kinds)


def _flags(option):
    """Return each spelling of an option, with an `X` for each value that it takes, or else its choices."""
    if option.is_flag:
        values = []
    elif isinstance(option.type, click.Choice) and not option.metavar:
        values = ["|".join(option.type.choices)]
    else:
        values = ["X"] * option.nargs
    return [" ".join([flag, *values]) for flag in option.opts + option.secondary_opts]


def _command_columns():
    """Return the columns that the `SAMPLES` of each command give, by its name."""
    columns = {}
    for sample in SAMPLES.strip().splitlines():
        words = shlex.split(sample)
        printed = run_firth([*words, "--format", "json"])
        assert printed.status == 0, f"{sample}\n{printed.err}"
        rows = json.loads(printed.out)
        assert rows, sample
        is_in_group = isinstance(program.get_command(None, words[0]), click.Group)
        name = " ".join(["firth", *words[: 2 if is_in_group else 1]])
        columns[name] = list(dict.fromkeys([*columns.get(name, []), *rows[0]]))
    return columns


def _module(module_name, module):
    """Yield an entry for each public name in a module, and for each public member of its classes."""
    for short_name in module.__all__:
        name = f"{module_name}.{short_name}"
        thing = getattr(module, short_name)
        yield _python_entry(name, thing)
        if inspect.ismodule(thing):
            yield from _module(name, thing)
        elif inspect.isclass(thing):
            for member in GENERATOR["public_members"](thing):
                yield _python_entry(f"{name}.{member}", getattr(thing, member))


def _python_entry(name, thing):
    if not GENERATOR["is_called"](thing):
        return Entry(name)
    signature = inspect.signature(thing)
    bare = []
    for parameter in signature.parameters.values():
        if parameter.name != "self":
            default = parameter.empty if parameter.default is parameter.empty else 0
            bare.append(parameter.replace(annotation=parameter.empty, default=default))
    entry = Entry.parse(name + str(inspect.Signature(bare)).replace("=0", "="))
    if not inspect.isclass(thing):
        entry.columns = _record_fields(signature.return_annotation)
    return entry


def _record_fields(annotation):
    """Return the fields of the record that an annotation names, or of the records in a table or stream that it names.

    Annotations are often text, for classes that are not imported, so a class is found by its name, which is unique.
    """
    for class_name in re.findall(r"\b[A-Z]\w+", str(annotation)):
        kind = _class_named(class_name)
        if kind is None or kind is firth.Recipe:
            continue
        if dataclasses.is_dataclass(kind):
            return [field.name for field in dataclasses.fields(kind) if not field.name.startswith("_")]
        bases = [typing.get_args(base) for base in vars(kind).get("__orig_bases__", ())]
        iterated = inspect.get_annotations(kind.__iter__) if "__iter__" in vars(kind) else None
        fields = _record_fields([bases, iterated])
        if fields:
            return fields
    return []


def _class_named(name):
    """Return firth's class of this name, or None. The `SAMPLES` have imported every module that has a record."""
    for module_name, module in list(sys.modules.items()):
        kind = vars(module).get(name) if module_name.startswith("firth.") else None
        if inspect.isclass(kind) and kind.__module__ == module_name:
            return kind
    return None


def _attributes(corpus):
    """Yield an entry for each attribute that the docs name in prose and the reference does not list."""
    try:
        corpus.space().vector("xylophone")
    except firth.UnknownItemError as error:
        unknown_item = error
    (derivation,) = firth.phrases.Lexicon({"dogs": "n", "bark": "n^r s"}).derive("dogs bark")
    objects = {
        "firth.Searcher.search": (corpus.searcher().search("violin"), "total added explain facets"),
        "firth.Space.thesaurus": (corpus.space().thesaurus(), "recall"),
        "firth.UnknownItemError": (unknown_item, "item reason"),
        "firth.phrases.Derivation": (derivation, "links source"),
        "firth.read.Files": (firth.read.Files("choi.txt"), "skipped"),
        "firth.read.Site": (firth.read.Site("http://127.0.0.1/"), "skipped"),  # This is never read.
    }
    for name, (result, attributes) in objects.items():
        yield from (Entry(f"{name}: .{attribute}") for attribute in attributes.split() if hasattr(result, attribute))


def _routes(store):
    """Yield an entry for each route that the page `/api` lists, and for the others that docs/serving.md names."""
    with serving_store(store) as url, httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            in_query = [parameter for parameter in methods["get"].get("parameters", ()) if parameter["in"] == "query"]
            names = [parameter["name"] + ("" if parameter.get("required") else "=") for parameter in in_query]
            yield Entry(f"GET {path}", named=names)
        yield from (Entry(f"GET {path}") for path in ("/", "/api", "/openapi.json") if client.get(path).is_success)
        if client.post("/solr/wiki/select", data={"q": "violin"}).is_success:
            yield Entry("POST /solr/{name}/select")
