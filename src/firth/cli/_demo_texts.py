"""The demo's corpus, which every machine with firth has: the docstrings of Python and of a few large packages."""

import os
import re
import sysconfig
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from firth._base._report import stage

# The metadata column that names each document's package. Only the demo's store has it.
PACKAGE_COLUMN = "docstrings_of"

_PACKAGES = ("numpy", "scipy", "numba", "rich", "sklearn")
_SKIPPED_FOLDERS = {"test", "tests", "idle_test", "site-packages", "dist-packages"}
_DOCSTRING = r'(?:\A|:\n|\n\n)\s*r?"""(.*?)"""'
# A paragraph is prose if it has this many words of letters alone, and they are this share of its words.
_LEAST_PLAIN_WORDS = 4
_LEAST_PLAIN_SHARE = 0.6


def docstring_documents() -> Iterator[dict[str, str]]:
    """Yield a document for each module, with the prose of its docstrings."""
    roots = _package_roots()
    seen: set[str] = set()
    with stage("Reading docstrings", len(roots)) as advance:
        for package, root in roots.items():
            for path in _modules(root):
                # Docstrings repeat a great deal, and each paragraph should count once.
                paragraphs = [paragraph for paragraph in dict.fromkeys(_prose(path)) if paragraph not in seen]
                seen.update(paragraphs)
                if paragraphs:
                    id_ = f"{package}/{path.relative_to(root).as_posix()}"
                    yield {"id": id_, "text": "\n\n".join(paragraphs), PACKAGE_COLUMN: package}
            advance(1)


def _package_roots() -> dict[str, Path]:
    roots = {"stdlib": Path(sysconfig.get_path("stdlib"))}
    for package in _PACKAGES:
        spec = find_spec(package)
        if spec and spec.origin:
            roots[package] = Path(spec.origin).parent
    return roots


def _modules(root: Path) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - _SKIPPED_FOLDERS)
        yield from (Path(folder, file) for file in sorted(files) if file.endswith(".py"))


def _prose(module: Path) -> Iterator[str]:
    """Yield the paragraphs of a module's docstrings that are prose, each on one line."""
    for docstring in re.findall(_DOCSTRING, module.read_text("utf-8", "replace"), re.DOTALL):
        for paragraph in re.split(r"\n\s*\n", docstring):
            # Leave out examples, headings and the lines that only name a parameter and its type.
            lines = (line for line in paragraph.split("\n") if " : " not in line and "---" not in line)
            words = " ".join(lines).split()
            least_plain_words = max(_LEAST_PLAIN_WORDS, _LEAST_PLAIN_SHARE * len(words))
            if ">>>" not in paragraph and sum(map(str.isalpha, words)) >= least_plain_words:
                yield " ".join(words)
