"""One input file's bytes, wherever they are kept, and the limits on how many there may be."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from os import PathLike
from pathlib import Path
from shutil import copyfileobj
from typing import IO, TYPE_CHECKING

from firth._base._errors import FirthError, InputError
from firth._base._report import Advance, note
from firth.text._document import MAX_DOCUMENT_BYTES

if TYPE_CHECKING:
    from zipfile import ZipFile

StrPath = str | PathLike[str]

CHUNK_BYTES = 1 << 18
# Text packs about 4 to 1 and the dullest logs 50 to 1. Small files may expand as much as they like.
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 1 << 28
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_LONGEST_CAUSE = 200


@dataclass
class InputFile:
    """A file, a member of an archive or a downloaded page, as a reader gets it. It can be read more than once.

    - `name` is what messages call it, and gives its suffix.
    - `open_raw` opens its bytes from the start. They may be compressed.
    - `packed_size` is the size on disk of the file, or of the outermost archive that holds it.
    - `encoding` is the one that the user, or a web server, named.
    - `language` and `declared_encoding`, the one named inside HTML or XML, are hints for when none was named.
    - `advance` is told of each further run of raw bytes that has been read.
    - `is_verbatim` keeps stray marks in the text, so that labels that differ only by one stay distinct.
    - `decoding_errors` is `replace` for a web page, which the user cannot mend and a browser would show.
    - `chosen_encoding` is the one that the text is read in. `_decode` sets it.
    """

    name: str
    open_raw: Callable[[], IO[bytes]]
    packed_size: int
    encoding: str | None = None
    language: str = "en"
    declared_encoding: str | None = None
    advance: Advance | None = None
    is_verbatim: bool = False
    decoding_errors: str = "strict"
    chosen_encoding: str | None = field(default=None, init=False)
    _bytes_done: int = field(default=0, init=False)
    _notes: set[str] = field(default_factory=set, init=False)

    @property
    def suffix(self) -> str:
        """The suffix that shows the format, in lower case: `.csv` for `A.CSV.gz`."""
        return Path(without_compression(self.name)).suffix.lower()

    def error(self, problem: str, line: int | None = None, unit: str = "line") -> InputError:
        """Return an error that names the file and any line. For a workbook, the `unit` is a row."""
        place = self.name if line is None else f"{self.name}, {unit} {line}"
        return InputError(f"{place}: {problem}")

    def note(self, message: str) -> None:
        """Tell the user something about this file, once, however many passes are made over it."""
        if message not in self._notes:
            self._notes.add(message)
            note(f"{self.name}: {message}")

    @contextmanager
    def failing_as(self, problem: str) -> Iterator[None]:
        """Blame the file for whatever a library raises in the block, since their errors share no base class."""
        try:
            yield
        except (FirthError, MemoryError):
            raise
        except Exception as error:
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            brief_cause = " ".join(cause.split())[:_LONGEST_CAUSE].rstrip(".")
            raise self.error(f"{problem} ({brief_cause}).") from error

    def chunks(self) -> Iterator[bytes]:
        """Yield the decompressed bytes from the start, `CHUNK_BYTES` at a time."""
        from xopen import xopen

        total = 0
        with self.failing_as("cannot be read"), self.open_raw() as raw, xopen(raw, "rb", threads=0) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                total += len(chunk)
                self.check_expansion(total)
                self.report_progress(raw.tell())
                yield chunk

    def whole(self) -> bytes:
        """Return all the decompressed bytes, which must be within the size limit of a document."""
        buffer = BytesIO()
        for chunk in self.chunks():
            buffer.write(chunk)
            self.check_size(buffer.tell())
        return buffer.getvalue()

    def whole_package(self) -> BytesIO:
        """Return an office file's bytes. Most are zip archives that are unpacked in memory, so that size is checked."""
        from zipfile import ZipFile, is_zipfile

        package = BytesIO(self.whole())
        if is_zipfile(package):
            with self.failing_as("is damaged"), ZipFile(package) as archive:
                self.check_expansion(unpacked_size(archive))
        package.seek(0)
        return package

    def report_progress(self, position: int) -> None:
        """Report progress up to this position in the raw bytes, unless an earlier pass got as far."""
        if self.advance and position > self._bytes_done:
            self.advance(position - self._bytes_done)
            self._bytes_done = position

    def check_size(self, size: int, line: int | None = None) -> None:
        """Refuse a document of this size if it is over the limit."""
        if size > MAX_DOCUMENT_BYTES:
            raise self.error(
                f"holds a document of over {MAX_DOCUMENT_BYTES:,} bytes, which is the limit. "
                "Divide it; for plain text, --split paragraph or --split line does that.",
                line,
            )

    def check_expansion(self, size: int) -> None:
        """Refuse the file if unpacking to `size` bytes is out of all proportion to its size on disk."""
        if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.packed_size):
            raise self.error(
                f"unpacks to over {MAX_EXPANSION} times its size, which is the limit. If you trust it, unpack it first."
            )


def file_source(location: StrPath, cleanup: ExitStack, encoding: str | None, language: str) -> InputFile:
    """Return the source for a file, a pipe or standard input (`-`). It can be read until `cleanup` closes."""
    path = Path(location)
    name = "stdin" if location == "-" else printable(location)
    try:
        if location == "-":
            path = _temporary_copy(sys.stdin.buffer, cleanup)
        elif path.is_dir():
            raise InputError(f"{name}: is a folder. Name a file.")
        elif not path.is_file():
            with path.open("rb") as pipe:
                path = _temporary_copy(pipe, cleanup)
        return InputFile(name, lambda: path.open("rb"), path.stat().st_size, encoding, language)
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror}).") from error


def _temporary_copy(stream: IO[bytes], cleanup: ExitStack) -> Path:
    """Copy a stream to a temporary file and return its path, since readers may seek or make two passes."""
    from tempfile import TemporaryDirectory

    folder = cleanup.enter_context(TemporaryDirectory(prefix="firth-"))
    path = Path(folder) / "input"
    with path.open("wb") as copy:
        copyfileobj(stream, copy)
    return path


def unpacked_size(archive: "ZipFile") -> int:
    """Return the bytes that an archive says its members hold."""
    return sum(member.file_size for member in archive.infolist())


def without_compression(name: str) -> str:
    """Return a file's name less any compression suffix: `a.txt` for `a.txt.gz`."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSION_SUFFIXES) else name


def printable(name: StrPath) -> str:
    """Return a file's name as valid Unicode, whatever bytes the file system holds."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
