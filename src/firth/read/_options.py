"""What every format's reader is told."""

from dataclasses import dataclass
from typing import Literal

from firth._base._errors import InputError
from firth._base._report import plural
from firth.read._records import Record, RecordLayout, choose_layout
from firth.read._source import InputFile

Split = Literal["file", "paragraph", "line"]


@dataclass(frozen=True)
class Options:
    """The user's choices about how files are read. Each format uses those that apply to it.

    - `text_columns` and `id_column`: the columns of a table or of JSON records, if the user named any.
    - `split`: how much of a text file makes one document.
    - `sheet`: which sheet of a workbook to read.
    """

    text_columns: tuple[str, ...]
    id_column: str | None
    split: Split
    sheet: str | None

    def layout(self, source: InputFile, columns: list[str], sample: list[Record]) -> RecordLayout:
        """Return where the text and the id are among a file's `columns`, with a note if the text was guessed."""
        try:
            layout = choose_layout(columns, sample, self.text_columns, self.id_column)
        except InputError as error:
            raise source.error(str(error)) from None
        if layout.guessed:
            source.note(
                f"took the column {layout.guessed!r} as the text. To index others, name each with --text-column."
            )
        return layout


def note_missing_ids(source: InputFile, layout: RecordLayout, count: int) -> None:
    """Say that `count` rows had no id, unless the file has no column of ids at all."""
    if layout.id and count:
        source.note(f"made ids from the file's name for {plural(count, 'row')} with no {layout.id!r}.")
