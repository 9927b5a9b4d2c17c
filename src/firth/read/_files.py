"""The documents in a user's files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, get_args

from firth._base._errors import FirthError, InputError, MissingExtraError
from firth._base._report import note, plural, stage
from firth.read import _roles as roles
from firth.read._decode import check_encoding
from firth.read._join import MetadataJoin
from firth.read._kinds import KIND_NAMES, KIND_OF_SUFFIX, kind_named, reader_for
from firth.read._options import Options, Split
from firth.read._records import as_names
from firth.read._source import InputFile, StrPath, file_source, printable, without_compression
from firth.read._table import read_table
from firth.read._walk import FoundFile, claim_name, find_files
from firth.text._document import Document

if TYPE_CHECKING:
    from firth.read._archive import Unpacker

# How JSON, PDF and CoNLL-U begin. With no suffix to go by, they would be indexed as plain text.
_OPENINGS_OF_OTHER_FORMATS = (b'{"', b"[{", b"%PDF", b"# newdoc", b"# sent_id")


class Files:
    """The documents in files, folders, glob patterns, zip archives and standard input (`-`), as a stream.

    Give it to `Corpus.build` or `Corpus.add`, or iterate over it. Each document has an `id`, its texts in `fields`,
    and `metadata`.

    - `text_columns`, `id_column`: the columns of tables and JSON that hold the text and the id.
    - `split`: makes a document of each `file`, `paragraph` or `line` of plain text and Markdown.
    - `kind`: the format, where the suffix does not show it.
    - `encoding`: the encoding of text files that have no byte-order mark.
    - `language`: picks the Windows code page for files that are not Unicode, if there is no `encoding`.
    - `metadata`: a table with a row for each file, whose columns are added to the file's documents.
    - `sheet`: the sheet to read from a workbook.
    - `strict`: makes any file that cannot be read an `InputError`, as one that was named directly always is.

    Without `strict`, a file in a folder, pattern or archive that cannot be read is noted, and its name and the reason
    are added to the list `skipped`. If it breaks part of the way through, the documents already given stand.

    >>> from pathlib import Path
    >>> from firth.read import Files
    >>> _ = Path("letters.csv").write_text("id,year,text\\na,1901,Dear Sir\\nb,1902,Dear Madam\\n")
    >>> for document in Files("letters.csv"):
    ...     print(document.id, document.fields, document.metadata)
    a {'text': 'Dear Sir'} {'year': 1901}
    b {'text': 'Dear Madam'} {'year': 1902}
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
        paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self._inputs = [os.fspath(path) for path in paths]
        self._options = Options(text_columns=as_names(text_columns), id_column=id_column, split=split, sheet=sheet)
        self._kind = kind_named(kind) if kind else None
        self._encoding = encoding
        self._language = language
        self._metadata = None if metadata is None else os.fspath(metadata)
        self._strict = strict
        self.skipped: list[tuple[str, str]] = []

    def __iter__(self) -> Iterator[Document]:
        return self.documents("en")

    def documents(self, language: str) -> Iterator[Document]:
        """Yield the documents from the start. `language` counts only if none was given to the constructor."""
        language = self._language or language
        self.skipped.clear()
        files = find_files(self._inputs, self._skip, leave_out=self._metadata)
        join = self._metadata_join(files, language)
        taken_ids = {file.stem for file in files}
        sizes = [_size_on_disk(file) for file in files]
        count = 0
        with stage("Reading", sum(sizes) or None) as advance:
            for file, size in zip(files, sizes, strict=True):
                with ExitStack() as cleanup:
                    try:
                        source = self._open(file, cleanup, language)
                    except InputError as error:
                        self._skip(printable(file.path), error, is_named=file.is_named)
                        continue
                    source.advance = advance
                    for file_name, document in self._read(source, file.stem, taken_ids, is_named=file.is_named):
                        if join:
                            join.apply(document, _full_path(file_name))
                        count += 1
                        yield document
                    source.report_progress(size)
        if self.skipped and not count:
            name, reason = self.skipped[0]
            raise InputError(f"None of the files could be read. {name}: {reason}")
        if join and count:
            join.report()

    def _open(self, file: FoundFile, cleanup: ExitStack, language: str) -> InputFile:
        if not file.is_named and not os.path.isfile(file.path):  # noqa: PTH113
            raise InputError(f"{printable(file.path)}: is a broken link, or not an ordinary file.")
        return file_source(str(file.path), cleanup, self._encoding, language)

    def _metadata_join(self, files: list[FoundFile], language: str) -> MetadataJoin | None:
        if self._metadata is None:
            return None
        # The sheet is the metadata's unless there are workbooks of texts for it to belong to.
        kinds = {KIND_OF_SUFFIX.get(file.path.suffix.lower()) for file in files}
        sheet = None if "xlsx" in kinds else self._options.sheet
        table = read_table(
            self._metadata, encoding=self._encoding, language=language, sheet=sheet, expected=roles.FILE_NAME.names
        )
        return MetadataJoin(table, (_full_path(printable(file.path)) for file in files))

    def _read(
        self,
        source: InputFile,
        stem: str,
        taken_ids: set[str],
        *,
        is_named: bool,
        unpacker: "Unpacker | None" = None,
        depth: int = 0,
    ) -> Iterator[tuple[str, Document]]:
        """Yield the documents of one file or archive, each after the name of the file that held it.

        Within an archive, `unpacker` is the outermost one's, and `depth` is the number of archives around `source`.
        """
        count = 0
        try:
            if source.suffix == ".zip":
                from firth.read._archive import Unpacker

                unpacker = unpacker or Unpacker()
                for member, path in unpacker.members(source, depth):
                    member_stem = claim_name(f"{stem}/{without_compression(path)}", taken_ids)
                    yield from self._read(
                        member, member_stem, taken_ids, is_named=False, unpacker=unpacker, depth=depth + 1
                    )
                return
            kind = self._kind or _kind_of(source, is_named=is_named)
            reader = reader_for(kind)
            for document in reader(source, stem, self._options):
                if kind == "conllu" and document.id and document.id != stem:
                    document.id = _treebank_id(source, document.id, stem, taken_ids)
                count += 1
                yield source.name, document
            if not count:
                raise source.error("holds no text.")
        except (InputError, MissingExtraError) as error:
            self._skip(source.name, error, is_named=is_named, documents_kept=count)

    def _skip(self, name: str, error: FirthError, *, is_named: bool = False, documents_kept: int = 0) -> None:
        """Record and note that a file or folder was left out, or raise `error` if it may not be."""
        if is_named or self._strict:
            raise error
        reason = str(error).removeprefix(name).lstrip(":, ")
        left_out = name
        if documents_kept:
            reason += f" Kept {plural(documents_kept, 'document')} from before the fault; --strict stops instead."
            left_out = f"the rest of {name}"
        self.skipped.append((name, reason))
        note(f"Skipped {left_out}: {reason}")


def _kind_of(source: InputFile, *, is_named: bool) -> str:
    """Return the kind that a file's suffix shows, or say what to do with a file that has no reader."""
    if source.suffix in KIND_OF_SUFFIX:
        return KIND_OF_SUFFIX[source.suffix]
    if is_named and not source.suffix:
        if next(source.chunks(), b"").startswith(_OPENINGS_OF_OTHER_FORMATS):
            raise source.error(f"does not look like plain text. Give --kind one of: {KIND_NAMES}.")
        return "text"
    if source.suffix in (".tar", ".tgz", ".7z", ".rar"):
        raise source.error("is an archive, and only zip archives are read. Unpack it first.")
    if source.suffix in (".doc", ".odt", ".rtf", ".pages"):
        raise source.error("is in a format that is not read. Save it as .docx or .txt.")
    raise source.error(f"is of an unknown kind. To read it, give --kind one of: {KIND_NAMES}.")


def _treebank_id(source: InputFile, newdoc_id: str, stem: str, taken_ids: set[str]) -> str:
    """Return a free id for a CoNLL-U document.

    Treebanks repeat a `# newdoc id` for another part or translation, which must not replace the first.
    """
    if newdoc_id in taken_ids:
        source.note("where a `# newdoc id` was in use already, the file's name was put before it.")
        newdoc_id = f"{stem}:{newdoc_id}"
    return claim_name(newdoc_id, taken_ids)


def _size_on_disk(file: FoundFile) -> int:
    try:
        return file.path.stat().st_size
    except OSError:
        return 0


def _full_path(name: str) -> str:
    return printable(os.path.abspath(name))  # noqa: PTH100
