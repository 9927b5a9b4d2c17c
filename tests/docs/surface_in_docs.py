"""The names, parameters and columns that the user docs show. Only the text of the pages is read here."""

import re
from dataclasses import replace

from .manual import FOR_CONTRIBUTORS, MANUAL, REFERENCE, blocks_in, commands_in
from .surface_file import Entry, by_name

# A function's columns are described with those of its command, which has the same name unless it is listed here.
_COMMAND_OF_FUNCTION = {
    "Space.top_items": "dimensions",
    "Searcher.run": "search",
    "evaluate.retrieval": "evaluate",
    "evaluate.score": "evaluate",
    "evaluate.tune": "tune",
    "documents.calibrate": "documents grade",
    "phrases.Phrases.compare": "phrases similarity",
    "phrases.Lexicon.derive": "phrases derive",
    "relations.Relations.compare": "relations similarity",
    "relations.Relations.compare_patterns": "relations paraphrases",
    "relations.Relations.cluster_patterns": "relations cluster",
    "words.facts": "words expand",
    "words.intervals": "similarity",
    "words.place": "words expand",
    "words.timeline": "words shift",
}
_SIGNATURE = re.compile(r"`(?P<name>\w+(?:\.\w+)+)(?P<parameters>\(.*\))?`")
_TABLE_ROW = re.compile(r"\| `(?P<code>.+?)`(?P<rest>,? .*)")


def documented(offered):
    """Return the entries that the docs show, by name.

    `offered` are those that the code has. They supply the candidates for what is shown only in prose: columns,
    and the attributes of results. The server's page `/api` is drawn from the routes, so it shows them all.
    """
    python_entries, docstrings = _python_reference()
    entries = by_name([*python_entries, *_command_reference()])
    manual = [page.read_text("utf-8") for page in MANUAL if page not in FOR_CONTRIBUTORS]
    sections = [section for text in manual for section in re.split(r"(?m)^## ", text)]
    prose = "\n".join([*manual, *docstrings.values()])
    for name, entry in offered.items():
        if name.startswith(("GET ", "POST ")):
            entries[name] = entry
        elif name == "firth":
            entries[name] = replace(entry, named=[flag for flag in entry.named if flag in prose])
        elif ": " in name and _shows_attribute(prose, name.partition(": .")[2]):
            entries[name] = entry
        elif name in entries:
            command = _command_of(name)
            passages = [passage for section in sections for passage in _passages_about(command, section)]
            names = _column_names([docstrings.get(name, ""), *passages])
            entries[name].columns = [column for column in entry.columns if column in names]
    return entries


def _python_reference():
    """Return the entries of the Python reference, and the text under each, by its name."""
    entries = []
    docstrings = {}
    _, *sections = (REFERENCE / "python.md").read_text("utf-8").split("\n## ")
    for section in sections:
        name, *paragraphs = section.strip().split("\n\n")
        module = name
        if module != "firth":
            entries.append(Entry(module))
        for paragraph in paragraphs:
            signature = _SIGNATURE.fullmatch(paragraph)
            if signature:
                name = signature["name"] if signature["name"].startswith("firth.") else f"{module}.{signature['name']}"
                entries.append(Entry.parse(name + _without_defaults(signature["parameters"] or "")))
            else:
                docstrings[name] = docstrings.get(name, "") + f"{paragraph}\n"
    return entries, docstrings


def _without_defaults(parameters):
    return re.sub(r"=('[^']*'|\([^)]*\)|[^,)]*)", "=", parameters)


def _command_reference():
    """Yield an entry for each command of the command reference, and for each spec."""
    _, *sections = (REFERENCE / "commands.md").read_text("utf-8").split("\n## ")
    for section in sections:
        name, _, usage, *lines = section.splitlines()
        command = Entry(name, usage.strip("`").removeprefix(name).split())
        option = None
        for row in filter(None, map(_TABLE_ROW.fullmatch, lines)):
            code = row["code"].replace("\\|", "|")
            if row["rest"].startswith(", with its defaults"):
                option = code
            elif option:
                yield spec_entry(option, code)
            else:
                command.named += _flags(code)
        yield command


def spec_entry(option, usage):
    """Return the entry for a spec that help shows as, say, `window:SIZE=5,[taper],within=paragraph`."""
    name, _, rest = usage.partition(":")
    settings = [setting.partition("=")[0].strip("[]") for setting in rest.split(",") if setting]
    first = [f"{setting.lower()}=" for setting in settings if setting.isupper()]
    return Entry(f"{option} {name}", first, [setting for setting in settings if not setting.isupper()])


def _flags(code):
    """Return the flags in the help for one option, such as `-o, --output FILE` or `--split [file|line]`."""
    words = code.replace(",", " ", 1).split() if re.match(r"-\w,", code) else code.split()
    flags = [word for word in words if word.startswith("-")]
    values = [word for word in words if not word.startswith("-") and word not in ("/", "RANGE")]
    shapes = [value.strip("[]") if re.fullmatch(r"\[[a-z0-9|-]+\]", value) else "X" for value in values]
    return [" ".join([flag, *shapes]) for flag in flags]


def _shows_attribute(prose, attribute):
    return re.search(rf"(\w\.|`\.?){attribute}\b", prose) is not None


def _command_of(name):
    """Return the words of the command that an entry is, or whose rows it returns: `words shift`, for example."""
    if name.startswith("firth "):
        return name.removeprefix("firth ")
    function = name.removeprefix("firth.")
    lower_case_parts = [part for part in function.split(".") if part.islower()]
    return _COMMAND_OF_FUNCTION.get(function, " ".join(lower_case_parts))


def _passages_about(command, section):
    """Return the parts of a section that describe a command.

    A table's row that starts with a command describes only that. The rest describes every command that it names.
    """
    mention = re.compile(rf"(`|firth ){command}[ `]")
    command_rows = re.findall(r"(?m)^\| `[a-z ]+ \[?STORE\b.*", section)
    rest = "\n".join(line for line in section.splitlines() if line not in command_rows)
    its_rows = [row for row in command_rows if mention.search(row.split(" | ")[0])]
    return [*its_rows, rest] if its_rows or mention.search(rest) else []


def _column_names(passages):
    """Return the words that the passages have as code, as attributes in an example, or in the header of an output."""
    names = set()
    for passage in passages:
        names.update(re.findall(r"`(\w+)`", passage))
        for block in blocks_in(passage):
            if block.language in ("python", "pycon"):
                names.update(re.findall(r"[\w\])]\.(\w+)", block.text))
            for command in commands_in(block):
                names.update(" ".join(command.shown[:1]).split())
    return names
