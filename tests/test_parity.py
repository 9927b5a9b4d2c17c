"""The command line, Python and HTTP have the same verbs and parameters, but for the exceptions listed here.

Names are compared in the singular and with underscores, so `--text-column` is `text_columns`.
"""

import inspect
import re
from dataclasses import dataclass, field
from types import SimpleNamespace

import click
import pytest

import firth
from firth import Corpus, Recipe, Searcher, Space, Terms, documents, evaluate, plot, read, words
from firth.cli._main import program
from firth.phrases import Phrases
from firth.relations import Relations
from firth.relations._taxonomy import Taxonomy
from firth.search._hits import Hits
from firth.web._application import application

# Any command may have these. In Python, results are values; tables of questions come from `firth.read.read_sheet`;
# and resources are set by `firth.resources` and FIRTH_THREADS.
FOR_OUTPUT = "format output"
FOR_TABLES = """file encoding sheet no_header column text_column label_column answer_column reference_column
    question_column score_column item_column context_column count_column"""
FOR_RESOURCES = "threads memory scheduler"
# These say which store and space, and in Python they are the object whose method is called.
FOR_THE_STORE = "store space corpus self searcher"


@dataclass
class Verb:
    """A command's counterparts in Python, and how their parameters differ from its own."""

    python: list
    renamed: dict = field(default_factory=dict)
    only_command: str = ""
    only_python: str = ""


# Each is short for a change to the recipe's steps.
STEP_OPTIONS = "dimensions no_spelling"
VERBS = {
    "build": Verb(
        [Corpus.build, read.Files, Terms], {"no_space": "space"}, STEP_OPTIONS, "texts form phrase_threshold"
    ),
    "add": Verb([Corpus.add, read.Files], only_python="texts tokeniser language"),
    "remove": Verb([Corpus.remove]),
    "check": Verb([Corpus.check]),
    "info": Verb([Corpus.info]),
    "serve": Verb([firth.web.serve], only_python="token on_ready"),  # The command takes FIRTH_TOKEN.
    "replicate": Verb([Corpus.replicate], only_python="token"),
    "crawl": Verb([read.Site], only_command="language no_space force"),  # Those of `build`, for a new store.
    "search": Verb(
        [Corpus.searcher, Corpus.search, Searcher.search, Searcher.run, Hits.facets, Hits.explain, Corpus.document],
        {"facet": "column", "show": "id_"},
        only_command="explain",
    ),
    "frequency": Verb([Corpus.frequency]),
    "concordance": Verb([Corpus.concordance, Corpus.document], {"show": "id_"}),
    "collocations": Verb([Corpus.collocations]),
    "preferences": Verb([Corpus.preferences]),
    "similar": Verb([Space.similar], {"item": "query"}),
    "similarity": Verb([Space.similarity, evaluate.compare_pairs, words.intervals], only_python="path header"),
    "analogy": Verb([Space.analogy]),
    "explain": Verb([Space.explain]),
    "thesaurus": Verb([Space.thesaurus]),
    "documents cluster": Verb([documents.cluster], {"clusters": "count"}),
    "documents train": Verb([documents.train]),
    "documents classify": Verb([documents.classify]),
    "documents route": Verb([documents.route]),
    "documents grade": Verb(
        [documents.grade, documents.calibrate], {"calibrate": "name"}, only_python="answers references questions scores"
    ),
    "documents segment": Verb([documents.segment], {"id": "text", "parts": "count"}, only_command="lines"),
    "documents answer": Verb([documents.answer]),
    "documents duplicates": Verb([documents.duplicates]),
    "words cluster": Verb([words.cluster], {"clusters": "count", "k": "words"}),
    "words classify": Verb([words.classify, words.train], {"seeds": "examples", "model": "examples", "save": "name"}),
    "words senses": Verb([words.senses], {"senses": "count"}),
    "words disambiguate": Verb([words.disambiguate, words.train_senses], {"train": "word"}, only_python="examples"),
    "words spell": Verb([words.spell]),
    "words expand": Verb(
        [words.expand, words.facts, words.place, words.blend],
        {"not": "negatives", "facts": "pattern"},
        only_command="blend",
        only_python="seeds weight",
    ),
    "words roles": Verb(
        [words.roles, words.train_roles], {"verb": "pairs", "argument": "pairs", "model": "examples", "save": "name"}
    ),
    "words synonyms": Verb(
        [words.synonyms, words.export_synonyms, words.read_review, words.merge_review],
        {"term": "words", "export": "path"},
        only_python="language rows reviewed",
    ),
    "words shift": Verb(
        [words.shift, words.timeline, plot.timeline], {"condition": "periods", "timeline": "moments", "plot": "path"}
    ),
    "words suggest": Verb([words.suggest]),
    "relations patterns": Verb([Relations.patterns]),
    "relations similarity": Verb([Relations.similarity, Relations.compare], {"pairs": "comparisons"}, "c d"),
    "relations explain": Verb([Relations.explain], only_command="c d"),  # The usage line has A:B C:D.
    "relations choose": Verb([Relations.choose], {"stem": "questions", "choice": "questions"}),
    "relations cluster": Verb([Relations.cluster, Relations.cluster_patterns], {"clusters": "count", "mine": "pairs"}),
    "relations questions": Verb([Relations.questions]),
    "relations paraphrases": Verb(
        [Relations.paraphrases, Relations.compare_patterns], {"other": "comparisons", "pairs": "comparisons"}
    ),
    "relations train": Verb([Relations.train], only_python="examples"),
    "relations classify": Verb([Relations.classify], {"a": "pairs", "b": "pairs"}),
    "relations search": Verb([Relations.search]),
    "relations taxonomy": Verb(
        [Relations.taxonomy, Taxonomy.export], only_command="k kinds parts causes", only_python="relation path"
    ),
    "relations map": Verb([Relations.map]),
    "phrases similarity": Verb([Phrases, Phrases.similarity, Phrases.compare]),
    "phrases explain": Verb([Phrases, Phrases.explain]),
    "phrases similar": Verb([Phrases, Phrases.similar]),
    "phrases vector": Verb([Phrases, Phrases.vector]),
    "phrases derive": Verb([Phrases, Phrases.derive], only_command="parses", only_python="triples"),
    "phrases compositionality": Verb([Phrases, Phrases.compositionality], {"k": "phrases"}),
    "phrases plausibility": Verb([Phrases, Phrases.plausibility]),
    "phrases preferences": Verb(
        [Phrases, Phrases.preferences], {"subject": "role", "object": "role", "noun": "fillers"}
    ),
    "space": Verb(
        [Corpus.build_space, Corpus.count, Corpus.save_space, Recipe, Terms, firth.read_counts],
        {"weight": "steps", "reduce": "steps"},
        STEP_OPTIONS,
        "form phrase_threshold",
    ),
    "spaces": Verb(
        [Corpus.spaces, Corpus.refresh, Corpus.update_space, Corpus.delete_space],
        {"update": "name", "delete": "name"},
        only_command="refresh show_recipe",
    ),
    "models": Verb([Corpus.models, Corpus.delete_model], {"delete": "name"}),
    "dimensions": Verb([Space.top_items]),
    "evaluate": Verb([evaluate.score, evaluate.retrieval, Corpus.searcher], only_python="qrels"),
    "tune": Verb([evaluate.tune], {"reduce": "reductions"}),
    "plot": Verb([plot.neighbours, plot.spectrum], only_command="spectrum", only_python="path"),
    "export": Verb([Space.export], only_python="path"),
    "import": Verb([firth.read_vectors, Corpus.save_space], {"from": "format"}),
}
COMMANDS_WITHOUT_PYTHON = {"demo"}
PYTHON_WITHOUT_COMMANDS = {
    *("Corpus.open", "Corpus.space"),  # What STORE and --space do.
    *("Space.status", "Space.vector", "Space.project", "documents.Transformer"),  # For programs.
}

# The server only reads, takes no files, and leaves out what is too slow for a request.
COMMANDS_WITHOUT_ROUTES = """demo, build, add, remove, check, serve, replicate, crawl, thesaurus, space, evaluate, tune,
    plot, export, import, documents cluster, documents train, documents classify, documents route, documents grade,
    documents segment, documents answer, documents duplicates, words cluster, words classify, words disambiguate,
    words spell, words expand, words roles, words synonyms, words suggest, relations choose, relations cluster,
    relations questions, relations train, relations taxonomy, relations map, phrases vector, phrases preferences"""
# These serve the explorer's page.
ROUTES_WITHOUT_COMMANDS = {"document", "titles", "complete", "map"}
PHRASE_FILES = "triples parser lexicon"
# For each route: the parameters that only its command has, and those that only it has.
ROUTE_EXCEPTIONS = {
    "search": ("queries field terms stop_words pagerank links aligned query_language", ""),
    "concordance": ("show", ""),
    "similar": ("among", ""),
    "similarity": ("pairs interval", ""),
    "spaces": ("refresh update delete show_recipe", ""),
    "models": ("delete", ""),
    "words senses": ("save", ""),
    "words shift": ("condition k min_frequency timeline plot keep_reprints", "period"),
    "relations similarity": ("pairs c d", ""),
    "relations explain": ("c d", ""),
    "relations paraphrases": ("other pairs", ""),
    "relations classify": ("a b", ""),
    "relations search": ("keep", ""),
    "phrases similarity": (f"pairs {PHRASE_FILES}", ""),
    "phrases explain": (PHRASE_FILES, ""),
    "phrases similar": (f"among method {PHRASE_FILES}", ""),
    "phrases derive": ("lexicon parser parses result k", ""),
    "phrases compositionality": (f"k method {PHRASE_FILES}", ""),
    "phrases plausibility": (PHRASE_FILES, ""),
}


def names(text):
    return {word.lower().replace("-", "_").removesuffix("s") for word in re.findall(r"\w[\w-]*", text)}


COMMON = names(f"{FOR_OUTPUT} {FOR_TABLES} {FOR_RESOURCES} {FOR_THE_STORE}")


def commands_in(group, prefix=""):
    commands = {}
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        commands |= commands_in(command, f"{name} ") if isinstance(command, click.Group) else {prefix + name: command}
    return commands


COMMANDS = commands_in(program)
ROUTES = {
    path.removeprefix("/api/").replace("/", " "): [parameter["name"] for parameter in methods["get"]["parameters"]]
    for path, methods in application(SimpleNamespace(name="store"))._app.openapi()["paths"].items()
    if path.startswith("/api/")
}


def command_parameters(name):
    """Its options, and its arguments as the usage line names them."""
    command = COMMANDS[name]
    flags = [max(option.opts, key=len) for option in command.params if isinstance(option, click.Option)]
    _, *arguments = command.collect_usage_pieces(click.Context(command))
    return names(" ".join(flags + arguments)) - COMMON


def test_every_command_has_a_counterpart_in_python():
    assert set(COMMANDS) - set(VERBS) == COMMANDS_WITHOUT_PYTHON, "Add each new command to VERBS."


def test_every_question_in_python_has_a_command():
    public = {
        f"{kind.__name__}.{name}": member
        for kind in (Corpus, Space, Searcher, Relations, Phrases)
        for name, member in inspect.getmembers(kind, callable)
        if not name.startswith("_")
    }
    for module in (documents, words, evaluate, plot):
        public |= {f"{module.__name__.removeprefix('firth.')}.{name}": getattr(module, name) for name in module.__all__}
    reached = [function for verb in VERBS.values() for function in verb.python]
    unreached = {name for name, function in public.items() if function not in reached}
    assert unreached == PYTHON_WITHOUT_COMMANDS, "List each new function under its command in VERBS."


@pytest.mark.parametrize("name", VERBS)
def test_a_command_has_the_parameters_of_its_python_counterparts(name):
    verb = VERBS[name]
    in_command = command_parameters(name)
    renamed = names(" ".join(verb.renamed))
    assert renamed <= in_command
    in_command = in_command - renamed | names(" ".join(verb.renamed.values())) - COMMON
    parameters = [parameter for function in verb.python for parameter in inspect.signature(function).parameters]
    in_python = names(" ".join(parameters)) - COMMON
    assert in_command - in_python == names(verb.only_command), "Give Python the parameter, or list the exception."
    assert in_python - in_command == names(verb.only_python), "Give the command the option, or list the exception."


def test_the_routes_are_the_commands():
    unserved = set(re.split(r",\s+", COMMANDS_WITHOUT_ROUTES))
    assert set(COMMANDS) - set(ROUTES) == unserved, "Serve each new command, or add it to COMMANDS_WITHOUT_ROUTES."
    assert set(ROUTES) - set(COMMANDS) == ROUTES_WITHOUT_COMMANDS


@pytest.mark.parametrize("name", sorted(ROUTES.keys() & COMMANDS.keys()))
def test_a_route_has_the_parameters_of_its_command(name):
    only_command, only_route = ROUTE_EXCEPTIONS.get(name, ("", ""))
    in_command = command_parameters(name)
    in_route = names(" ".join(ROUTES[name])) - COMMON
    assert in_command - in_route == names(only_command)
    assert in_route - in_command == names(only_route)
