"""The files inside a zip archive."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from zipfile import ZipFile, ZipInfo

from firth.read._source import InputFile, unpacked_size, without_compression
from firth.read._walk import STORE_FILES, is_litter

MAX_ARCHIVE_NESTING = 4
_UTF8_NAMES = 0x800


def _path(member: ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        # macOS writes UTF-8 names without saying so.
        mended = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in mended or mended.count("?") > name.count("?") else mended
    return PurePosixPath(*(part for part in name.replace("\\", "/").split("/") if part not in ("", "..")))


class Unpacker:
    """Opens an archive and those inside it, whose expansion counts against the outermost one's size."""

    def __init__(self) -> None:
        self._unpacked = 0

    def members(self, source: InputFile, depth: int) -> Iterator[tuple[InputFile, str]]:
        """Each member, with its path inside the archive."""
        if depth >= MAX_ARCHIVE_NESTING:
            raise source.error(f"archives are nested over {MAX_ARCHIVE_NESTING} deep. Unpack them first.")
        with ExitStack() as cleanup:
            with source.failing_as("is not a zip archive that can be opened"):
                if depth or without_compression(source.name) != source.name:
                    # Seeking back in compressed data would unpack it from the start each time.
                    copy = cleanup.enter_context(TemporaryFile())
                    copy.writelines(source.chunks())
                    archive = cleanup.enter_context(ZipFile(copy))
                else:
                    archive = cleanup.enter_context(ZipFile(cleanup.enter_context(source.open_raw())))
            self._unpacked += unpacked_size(archive)
            source.check_expansion(self._unpacked)
            files = [(_path(member), member) for member in archive.infolist() if not member.is_dir()]
            stores = {path.parent for path, _ in files if path.name in STORE_FILES}
            done = 0
            for path, member in sorted(files, key=lambda file: file[0].parts):
                if not any(map(is_litter, path.parts)) and stores.isdisjoint(path.parents):
                    name = f"{source.name}/{path}"
                    opener = partial(archive.open, member.filename if member.flag_bits & 1 else member)
                    yield replace(source, name=name, open_raw=opener, advance=None), str(path)
                done += member.compress_size
                source.reach(done)
