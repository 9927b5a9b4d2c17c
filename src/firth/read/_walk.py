"""From the paths and patterns that a user names to a list of files, each with a distinct stem for its ids."""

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
_LONGEST_NAME_SHOWN = 200

# Is told the name of a folder that cannot be read, and why.
Skip = Callable[[str, InputError], None]


@dataclass
class FoundFile:
    """A file to read. It `is_named` if the user named it directly, and not by a folder or pattern.

    Made-up ids start with the `stem`, which is the last `depth` parts of the path.
    """

    path: Path
    depth: int
    is_named: bool
    stem: str = ""


def find_files(inputs: Sequence[str], skip: Skip, leave_out: str | None = None) -> list[FoundFile]:
    """Return the files that the inputs stand for, each once, less the file `leave_out`.

    Inputs keep their order, and the files within each are sorted.
    """
    by_real_path: dict[str, FoundFile] = {}
    for location in inputs:
        for file in _files_at(location, skip):
            first = by_real_path.setdefault(os.path.realpath(file.path), file)
            first.is_named |= file.is_named
    if leave_out:
        by_real_path.pop(os.path.realpath(leave_out), None)
    files = list(by_real_path.values())
    _assign_stems(files)
    return files


def is_litter(name: str) -> bool:
    """Return whether a name is that of a hidden file, a backup, a lock file or something that a system leaves."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def claim_name(name: str, taken: set[str]) -> str:
    """Return `name`, or if that is taken the first free one of `name~2`, `name~3`, ..., and add it to `taken`."""
    candidate = name
    number = 1
    while candidate in taken:
        number += 1
        candidate = f"{name}~{number}"
    taken.add(candidate)
    return candidate


def _files_at(location: str, skip: Skip) -> list[FoundFile]:
    """Return the files that one input stands for. A name that exists is never taken for a pattern."""
    path = Path(location if os.path.lexists(location) else os.path.expanduser(location))  # noqa: PTH111
    name = printable(location)
    if location == "-":
        return [FoundFile(path, depth=1, is_named=True)]
    if location and os.path.isdir(path):  # noqa: PTH112
        if _is_store(path):
            raise InputError(f"{name}: is a firth store. Name the texts to read.")
        return [
            FoundFile(file, depth=len(file.parts) - len(path.parts), is_named=False)
            for file in _walk(path, set(), skip)
        ]
    if location and os.path.exists(path):  # noqa: PTH110
        return [FoundFile(path, depth=1, is_named=True)]
    if not _WILDCARD.search(location):
        raise InputError(f"{name[:_LONGEST_NAME_SHOWN]}: there is no such file or folder.")
    files = list(_files_matching(path, skip))
    if not files:
        raise InputError(f"{name[:_LONGEST_NAME_SHOWN]}: no file matches this pattern.")
    return files


def _files_matching(pattern: Path, skip: Skip) -> Iterator[FoundFile]:
    """Yield the files that match a pattern, and those in the folders that do."""
    fixed_parts = next(index for index, part in enumerate(pattern.parts) if _WILDCARD.search(part))
    visited: set[str] = set()
    for match in sorted(map(Path, glob.iglob(str(pattern), recursive=True))):  # noqa: PTH207
        matched_parts = match.parts[fixed_parts:]
        if any(map(is_litter, matched_parts)) or any(map(_is_store, match.parents[: len(matched_parts)])):
            continue
        paths = _walk(match, visited, skip) if match.is_dir() else [match]
        for path in paths:
            yield FoundFile(path, depth=len(path.parts) - fixed_parts, is_named=False)


def _walk(folder: Path, visited: set[str], skip: Skip) -> Iterator[Path]:
    """Yield the files under a folder in sorted order. `visited` keeps links from leading round in circles."""
    real_path = os.path.realpath(folder)
    if real_path in visited or _is_store(folder):
        return
    visited.add(real_path)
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


def _is_store(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in STORE_FILES)


def _assign_stems(files: list[FoundFile]) -> None:
    """Give each file a stem. Those that would share one take in their folders' names until they differ."""
    path_parts = [PurePath(os.path.abspath(file.path)).parts[1:] for file in files]  # noqa: PTH100
    bare_paths = [without_compression("/".join(parts)) for parts in path_parts]
    bare_path_counts = Counter(bare_paths)
    pending = list(range(len(files)))
    while pending:
        for index in pending:
            file = files[index]
            stem = printable("/".join(path_parts[index][-file.depth :]))
            # Only a.txt.gz beside a.txt needs its compression suffix.
            has_twin = bare_path_counts[bare_paths[index]] > 1
            file.stem = stem if has_twin else without_compression(stem)
        stem_counts = Counter(file.stem for file in files)
        pending = [
            index
            for index, file in enumerate(files)
            if stem_counts[file.stem] > 1 and file.depth < len(path_parts[index])
        ]
        for index in pending:
            files[index].depth += 1
    # A number is the last resort for names that no folder tells apart.
    taken: set[str] = set()
    for file in files:
        file.stem = claim_name("stdin" if str(file.path) == "-" else file.stem, taken)
