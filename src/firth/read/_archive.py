"""The files inside a zip archive."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from zipfile import ZipFile, ZipInfo

from firth.read._source import InputFile, unpacked_size, without_compression
from firth.read._walk import STORE_FILES, is_litter

MAX_ARCHIVE_NESTING = 4
# Bits of a member's flags.
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800


class Unpacker:
    """Opens an archive and those inside it, whose expansion counts against the outermost one's size."""

    def __init__(self) -> None:
        self._unpacked_bytes = 0

    def members(self, source: InputFile, depth: int) -> Iterator[tuple[InputFile, str]]:
        """Yield each member with its path inside the archive, in sorted order, less litter and stores.

        `depth` is the number of archives that this one lies within.
        """
        if depth >= MAX_ARCHIVE_NESTING:
            raise source.error(f"archives are nested over {MAX_ARCHIVE_NESTING} deep. Unpack them first.")
        with ExitStack() as cleanup:
            archive = _open_archive(source, cleanup, is_nested=depth > 0)
            self._unpacked_bytes += unpacked_size(archive)
            source.check_expansion(self._unpacked_bytes)
            files = [(_member_path(member), member) for member in archive.infolist() if not member.is_dir()]
            stores = {path.parent for path, _ in files if path.name in STORE_FILES}
            bytes_done = 0
            for path, member in sorted(files, key=lambda file: file[0].parts):
                if not any(map(is_litter, path.parts)) and stores.isdisjoint(path.parents):
                    # zipfile quotes this argument when it asks for a password, and a name reads better there.
                    opener = partial(archive.open, member.filename if member.flag_bits & _ENCRYPTED else member)
                    yield replace(source, name=f"{source.name}/{path}", open_raw=opener, advance=None), str(path)
                bytes_done += member.compress_size
                source.report_progress(bytes_done)


def _open_archive(source: InputFile, cleanup: ExitStack, *, is_nested: bool) -> ZipFile:
    with source.failing_as("is not a zip archive that can be opened"):
        if is_nested or without_compression(source.name) != source.name:
            # Seeking back in compressed data would unpack it from the start each time.
            copy = cleanup.enter_context(TemporaryFile())  # noqa: SIM115  (`cleanup` closes it.)
            copy.writelines(source.chunks())
            return cleanup.enter_context(ZipFile(copy))
        raw = cleanup.enter_context(source.open_raw())
        return cleanup.enter_context(ZipFile(raw))


def _member_path(member: ZipInfo) -> PurePosixPath:
    """Return a member's path, relative and with no step upwards."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without setting the flag, so zipfile reads them as the format's default.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = name.replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part not in ("", "..")))
