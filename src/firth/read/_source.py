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


@dataclass
class InputFile:
    """`name` is for messages. `open_raw` can be called again for a second pass.

    `packed_size` is the size on disk of the file, or of the outermost archive that holds it.
    """

    name: str
    open_raw: Callable[[], IO[bytes]]
    packed_size: int
    encoding: str | None = None
    language: str = "en"
    code_page: str | None = None
    advance: Advance | None = None
    # Labels that another program wrote must stay distinct, whatever marks they hold.
    is_verbatim: bool = False
    _bytes_done: int = field(default=0, init=False)
    _notes: set[str] = field(default_factory=set, init=False)

    @property
    def suffix(self) -> str:
        return Path(without_compression(self.name)).suffix.lower()

    def error(self, problem: str, line: int | None = None, unit: str = "line") -> InputError:
        return InputError(f"{self.name}{'' if line is None else f', {unit} {line}'}: {problem}")

    def note(self, message: str) -> None:
        """Say it once, however many passes are made."""
        if message not in self._notes:
            self._notes.add(message)
            note(f"{self.name}: {message}")

    @contextmanager
    def failing_as(self, problem: str) -> Iterator[None]:
        """Blame the file for whatever a format's library raises: they share no base class."""
        try:
            yield
        except (FirthError, MemoryError):
            raise
        except Exception as error:
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise self.error(f"{problem} ({' '.join(cause.split())[:200].rstrip('.')}).") from error

    def chunks(self) -> Iterator[bytes]:
        """The decompressed bytes."""
        from xopen import xopen

        total = 0
        with self.failing_as("cannot be read"), self.open_raw() as raw, xopen(raw, "rb", threads=0) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                total += len(chunk)
                self.check_expansion(total)
                self.reach(raw.tell())
                yield chunk

    def whole(self) -> bytes:
        buffer = BytesIO()
        for chunk in self.chunks():
            buffer.write(chunk)
            self.check_size(buffer.tell())
        return buffer.getvalue()

    def whole_package(self) -> BytesIO:
        """An office file, checked first because most are zip archives that are unpacked in memory."""
        from zipfile import ZipFile, is_zipfile

        package = BytesIO(self.whole())
        if is_zipfile(package):
            with self.failing_as("is damaged"), ZipFile(package) as archive:
                self.check_expansion(unpacked_size(archive))
        package.seek(0)
        return package

    def reach(self, position: int) -> None:
        if self.advance and position > self._bytes_done:
            self.advance(position - self._bytes_done)
            self._bytes_done = position

    def check_size(self, size: int, line: int | None = None) -> None:
        if size > MAX_DOCUMENT_BYTES:
            raise self.error(
                f"holds a document of over {MAX_DOCUMENT_BYTES:,} bytes, which is the limit. "
                "Divide it; for plain text, --split paragraph or --split line does that.",
                line,
            )

    def check_expansion(self, size: int) -> None:
        if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self.packed_size):
            raise self.error(
                f"unpacks to over {MAX_EXPANSION} times its size, which is the limit. If you trust it, unpack it first."
            )


def unpacked_size(archive: "ZipFile") -> int:
    return sum(member.file_size for member in archive.infolist())


def without_compression(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSION_SUFFIXES) else name


def printable(name: StrPath) -> str:
    """A file name as valid Unicode, whatever bytes the file system holds."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def spool(stream: IO[bytes], cleanup: ExitStack) -> Path:
    """Copy a stream to a temporary file, since readers may seek or make two passes."""
    from tempfile import TemporaryDirectory

    path = Path(cleanup.enter_context(TemporaryDirectory(prefix="firth-"))) / "input"
    with path.open("wb") as copy:
        copyfileobj(stream, copy)
    return path


def file_source(given: StrPath, cleanup: ExitStack, encoding: str | None, language: str) -> InputFile:
    """A source for a file, a pipe or standard input (`-`)."""
    path = Path(given)
    name = "stdin" if given == "-" else printable(given)
    try:
        if given == "-":
            path = spool(sys.stdin.buffer, cleanup)
        elif path.is_dir():
            raise InputError(f"{name}: is a folder. Name a file.")
        elif not path.is_file():
            with path.open("rb") as pipe:
                path = spool(pipe, cleanup)
        return InputFile(name, lambda: path.open("rb"), path.stat().st_size, encoding, language)
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror}).") from error
