"""The documents in a user's files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, get_args

from firth._base._errors import FirthError, InputError, MissingExtraError
from firth._base._report import note, plural, stage
from firth.read._decode import check_encoding
from firth.read._join import NAME_COLUMNS, MetadataJoin
from firth.read._kinds import KIND_NAMES, KIND_OF_SUFFIX, kind_named, reader_for
from firth.read._options import Options, Split
from firth.read._records import as_names
from firth.read._source import InputFile, StrPath, file_source, printable, without_compression
from firth.read._table import read_table
from firth.read._walk import FoundFile, distinct, find_files
from firth.text._document import Document

if TYPE_CHECKING:
    from firth.read._archive import Unpacker


class Files:
    """The documents in files, folders, glob patterns, zip archives and standard input (`-`), as a stream.

    `text_columns` and `id_column` name the columns of tables and JSON. `split` makes a document of each
    file, paragraph or line of plain text and Markdown. `kind` names the format where the suffix does not.
    `language` picks the Windows code page for files that are not Unicode, and `encoding` names any other.
    `metadata` is a spreadsheet with a row for each file, and `sheet` picks a workbook's sheet.

    A file in a folder, pattern or archive that cannot be read is noted and added to `skipped` with the
    reason; if it breaks part of the way through, the documents already given stand. With `strict`, or for
    a file that was named directly, it is an `InputError`.
    """

    def __init__(
        self,
        inputs: StrPath | Iterable[StrPath],
        *,
        text_columns: str | Sequence[str] = (),
        id_column: str | None = None,
        split: Split = "file",
        kind: str | None = None,
        encoding: str | None = None,
        language: str | None = None,
        metadata: StrPath | None = None,
        sheet: str | None = None,
        strict: bool = False,
    ) -> None:
        if split not in get_args(Split):
            raise InputError(f"--split takes file, paragraph or line, not {split!r}.")
        check_encoding(encoding)
        given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self._inputs = [os.fspath(path) for path in given]
        self._options = Options(as_names(text_columns), id_column, split, sheet)
        self._kind = kind_named(kind) if kind else None
        self._encoding = encoding
        self._language = language
        self._metadata = None if metadata is None else os.fspath(metadata)
        self._strict = strict
        self.skipped: list[tuple[str, str]] = []

    def __iter__(self) -> Iterator[Document]:
        return self.documents("en")

    def documents(self, language: str) -> Iterator[Document]:
        """Read from the start. `language` counts only if none was given to the constructor."""
        language = self._language or language
        self.skipped.clear()
        files = find_files(self._inputs, self._skip, self._metadata)
        join = self._join(files, language)
        taken = {file.stem for file in files}
        sizes = [_size(file) for file in files]
        count = 0
        with stage("Reading", sum(sizes) or None) as advance:
            for file, size in zip(files, sizes, strict=True):
                with ExitStack() as cleanup:
                    try:
                        source = self._open(file, cleanup, language)
                    except InputError as error:
                        self._skip(printable(file.path), error, file.named)
                        continue
                    source.advance = advance
                    for name, document in self._read(source, file.stem, taken, file.named):
                        if join:
                            join.apply(document, _full_path(name))
                        count += 1
                        yield document
                    source.reach(size)
        if self.skipped and not count:
            name, reason = self.skipped[0]
            raise InputError(f"None of the files could be read. {name}: {reason}")
        if join and count:
            join.report()

    def _open(self, file: FoundFile, cleanup: ExitStack, language: str) -> InputFile:
        if not file.named and not os.path.isfile(file.path):  # noqa: PTH113
            raise InputError(f"{printable(file.path)}: is a broken link, or not an ordinary file.")
        return file_source(str(file.path), cleanup, self._encoding, language)

    def _join(self, files: list[FoundFile], language: str) -> MetadataJoin | None:
        if self._metadata is None:
            return None
        # The sheet is the metadata's unless there are workbooks of texts for it to belong to.
        kinds = {KIND_OF_SUFFIX.get(file.path.suffix.lower()) for file in files}
        sheet = None if "xlsx" in kinds else self._options.sheet
        table = read_table(
            self._metadata, encoding=self._encoding, language=language, sheet=sheet, expected=NAME_COLUMNS
        )
        return MetadataJoin(table, (_full_path(printable(file.path)) for file in files))

    def _read(
        self,
        source: InputFile,
        stem: str,
        taken: set[str],
        named: bool,
        unpacker: "Unpacker | None" = None,
        depth: int = 0,
    ) -> Iterator[tuple[str, Document]]:
        """The documents of one file or archive, each with the name of the file that held it."""
        count = 0
        try:
            if source.suffix == ".zip":
                from firth.read._archive import Unpacker

                unpacker = unpacker or Unpacker()
                for member, path in unpacker.members(source, depth):
                    inner = distinct(f"{stem}/{without_compression(path)}", taken)
                    yield from self._read(member, inner, taken, False, unpacker, depth + 1)
                return
            kind = self._kind_of(source, named)
            for document in reader_for(kind)(source, stem, self._options):
                if kind == "conllu" and document.id and document.id != stem:
                    document.id = _treebank_id(source, document.id, stem, taken)
                count += 1
                yield source.name, document
            if not count:
                raise source.error("holds no text.")
        except (InputError, MissingExtraError) as error:
            self._skip(source.name, error, named, count)

    def _kind_of(self, source: InputFile, named: bool) -> str:
        kind = self._kind or KIND_OF_SUFFIX.get(source.suffix)
        if kind:
            return kind
        if named and not source.suffix:
            if next(source.chunks(), b"").startswith((b'{"', b"[{", b"%PDF", b"# newdoc", b"# sent_id")):
                raise source.error(f"does not look like plain text. Give --kind one of: {KIND_NAMES}.")
            return "text"
        if source.suffix in (".tar", ".tgz", ".7z", ".rar"):
            raise source.error("is an archive, and only zip archives are read. Unpack it first.")
        if source.suffix in (".doc", ".odt", ".rtf", ".pages"):
            raise source.error("is in a format that is not read. Save it as .docx or .txt.")
        raise source.error(f"is of an unknown kind. To read it, give --kind one of: {KIND_NAMES}.")

    def _skip(self, name: str, error: FirthError, named: bool = False, kept: int = 0) -> None:
        if named or self._strict:
            raise error
        reason = str(error).removeprefix(name).lstrip(":, ")
        if kept:
            reason += f" Kept {plural(kept, 'document')} from before the fault; --strict stops instead."
        self.skipped.append((name, reason))
        note(f"Skipped {'the rest of ' if kept else ''}{name}: {reason}")


def _treebank_id(source: InputFile, given: str, stem: str, taken: set[str]) -> str:
    """Treebanks repeat a `# newdoc id` for another part or translation, which must not replace the first."""
    if given in taken:
        source.note("where a `# newdoc id` was in use already, the file's name was put before it.")
        given = f"{stem}:{given}"
    return distinct(given, taken)


def _size(file: FoundFile) -> int:
    try:
        return file.path.stat().st_size
    except OSError:
        return 0


def _full_path(name: str) -> str:
    return printable(os.path.abspath(name))  # noqa: PTH100
