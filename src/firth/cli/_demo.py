"""A first look at firth, on text that every machine with firth has: Python's docstrings."""

import os
import re
import shlex
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import click

import firth
from firth._base._report import stage
from firth.cli._draw import drawn_concordance, drawn_explanation
from firth.cli._options import PATH
from firth.cli._render import Destination

_PACKAGES = ("numpy", "scipy", "numba", "rich", "sklearn")
_NOT_PROSE = {"test", "tests", "idle_test", "site-packages", "dist-packages"}
_DOCSTRING = r'(?:\A|:\n|\n\n)\s*r?"""(.*?)"""'


@click.command("demo")
@click.argument("store", type=PATH, required=False)
def demo_command(store: Path | None) -> None:
    """Build a store from Python's docstrings, and show what it can do.

    The store is demo.firth unless you name another.
    """
    store = store or _default_store()
    if (store / "firth.json").exists():
        corpus = firth.Corpus.open(store)
        if "docstrings_of" not in corpus.info().metadata:
            raise firth.InputError(f"{store} is one of your own stores. Name another: firth demo STORE")
    else:
        corpus = firth.Corpus.build(store, _docstrings())
    info, space, out, name = corpus.info(), corpus.space(), Destination(), shlex.quote(str(store))
    print(f"{name} holds the docstrings of {info.documents:,} Python modules: {info.tokens:,} words.")
    for word in ("error", "directory"):
        print(f"\n$ firth similar {name} {word} -k 6")
        out.show(space.similar(word, 6))
    print(f"\n$ firth explain {name} directory file -k 3")
    out.show(space.explain("directory", "file", 3), drawn_explanation)
    print(f"\n$ firth concordance {name} 'random number*' -k 3 --width 30")
    out.show(corpus.concordance("random number*", 3, width=30), drawn_concordance)
    print(
        f"\nNext, try:\n  firth analogy {name} minimum maximum lower\n  firth collocations {name} matrix\n"
        f"  firth similar {name} thread NOT process\n  firth build mine.firth FOLDER-OF-TEXTS"
    )


def _default_store() -> Path:
    import tempfile

    return Path("." if os.access(".", os.W_OK) else tempfile.mkdtemp()) / "demo.firth"


def _docstrings() -> Iterator[dict[str, str]]:
    from importlib.util import find_spec

    roots = {"stdlib": Path(sysconfig.get_path("stdlib"))}
    roots |= {name: Path(spec.origin).parent for name in _PACKAGES if (spec := find_spec(name)) and spec.origin}
    seen: set[str] = set()
    with stage("Reading docstrings", len(roots)) as advance:
        for package, root in roots.items():
            for path in _modules(root):
                # Docstrings repeat a great deal, and each paragraph should count once.
                paragraphs = [p for p in dict.fromkeys(_paragraphs(path)) if p not in seen]
                seen.update(paragraphs)
                if paragraphs:
                    id_ = f"{package}/{path.relative_to(root).as_posix()}"
                    yield {"id": id_, "text": "\n\n".join(paragraphs), "docstrings_of": package}
            advance(1)


def _modules(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(set(folders) - _NOT_PROSE)
        yield from (Path(folder, file) for file in sorted(files) if file.endswith(".py"))


def _paragraphs(module: Path) -> Iterator[str]:
    for docstring in re.findall(_DOCSTRING, module.read_text("utf-8", "replace"), re.DOTALL):
        for paragraph in re.split(r"\n\s*\n", docstring):
            # Leave out examples, headings and the lines that only name a parameter and its type.
            lines = (line for line in paragraph.split("\n") if " : " not in line and "---" not in line)
            words = " ".join(lines).split()
            if ">>>" not in paragraph and sum(map(str.isalpha, words)) >= max(4, 0.6 * len(words)):
                yield " ".join(words)
