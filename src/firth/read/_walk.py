"""From what a user names to a sorted list of files, each with a name of its own for ids."""

import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from firth._base._errors import InputError
from firth.read._source import printable, without_compression

STORE_FILES = frozenset({"firth.json", "firth.lock"})
_LITTER = frozenset({"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "icon\r"})
_WILDCARD = re.compile(r"[*?[]")

Skip = Callable[[str, InputError], None]


@dataclass
class FoundFile:
    """`depth` is how many of the path's last parts make the `stem` of its ids."""

    path: Path
    depth: int
    named: bool
    stem: str = ""


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _is_store(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in STORE_FILES)


def _walk(folder: Path, visited: set[str], skip: Skip) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in visited or _is_store(folder):
        return
    visited.add(real)
    try:
        with os.scandir(folder) as scan:
            entries = sorted((entry.name, entry.is_dir()) for entry in scan if not is_litter(entry.name))
    except OSError as error:
        skip(printable(folder), InputError(f"{printable(folder)}: cannot be read ({error.strerror})."))
        return
    for name, is_folder in entries:
        if is_folder:
            yield from _walk(folder / name, visited, skip)
        else:
            yield folder / name


def _matches(pattern: Path, skip: Skip) -> Iterator[FoundFile]:
    fixed = next(index for index, part in enumerate(pattern.parts) if _WILDCARD.search(part))
    visited: set[str] = set()
    for match in sorted(map(Path, glob.iglob(str(pattern), recursive=True))):  # noqa: PTH207
        inner = match.parts[fixed:]
        if any(map(is_litter, inner)) or any(map(_is_store, match.parents[: len(inner)])):
            continue
        for path in _walk(match, visited, skip) if match.is_dir() else [match]:
            yield FoundFile(path, len(path.parts) - fixed, named=False)


def _expand(given: str, skip: Skip) -> list[FoundFile]:
    path = Path(os.path.expanduser(given)) if not os.path.lexists(given) else Path(given)  # noqa: PTH111
    name = printable(given)
    if given == "-":
        return [FoundFile(path, 1, named=True)]
    if given and os.path.isdir(path):  # noqa: PTH112
        if _is_store(path):
            raise InputError(f"{name}: is a firth store. Name the texts to read.")
        return [FoundFile(file, len(file.parts) - len(path.parts), False) for file in _walk(path, set(), skip)]
    if given and os.path.exists(path):  # noqa: PTH110
        return [FoundFile(path, 1, named=True)]
    if _WILDCARD.search(given):
        if found := list(_matches(path, skip)):
            return found
        raise InputError(f"{name[:200]}: no file matches this pattern.")
    raise InputError(f"{name[:200]}: there is no such file or folder.")


def _name_apart(files: list[FoundFile]) -> None:
    """Give each file a stem. Those that would share one take in their folders' names until they differ."""
    parts = [PurePath(os.path.abspath(file.path)).parts[1:] for file in files]  # noqa: PTH100
    whole = ["/".join(path) for path in parts]
    # Only a.txt.gz beside a.txt needs its suffix.
    twins = Counter(map(without_compression, whole))
    pending = list(range(len(files)))
    while pending:
        for index in pending:
            stem = printable("/".join(parts[index][-files[index].depth :]))
            files[index].stem = stem if twins[without_compression(whole[index])] > 1 else without_compression(stem)
        counts = Counter(file.stem for file in files)
        pending = [i for i, file in enumerate(files) if counts[file.stem] > 1 and file.depth < len(parts[i])]
        for index in pending:
            files[index].depth += 1
    taken: set[str] = set()
    for file in files:
        file.stem = distinct("stdin" if str(file.path) == "-" else file.stem, taken)


def distinct(stem: str, taken: set[str]) -> str:
    """The last resort for names that no folder tells apart: a number."""
    candidate, number = stem, 1
    while candidate in taken:
        number += 1
        candidate = f"{stem}~{number}"
    taken.add(candidate)
    return candidate


def find_files(inputs: Sequence[str], skip: Skip, leave_out: str | None = None) -> list[FoundFile]:
    """Inputs keep their order; the files within each are sorted. A file reached twice is listed once."""
    files: dict[str, FoundFile] = {}
    for given in inputs:
        for file in _expand(given, skip):
            first = files.setdefault(os.path.realpath(file.path), file)
            first.named |= file.named
    if leave_out:
        files.pop(os.path.realpath(leave_out), None)
    found = list(files.values())
    _name_apart(found)
    return found
