"""Users' tables of phrases and sentences."""

from collections.abc import Callable

from firth._base._errors import InputError
from firth._base._report import note
from firth.read import _roles as roles
from firth.read._cells import cell_number, cell_text
from firth.read._roles import find_column
from firth.read._sheet import NO_HEADER_ADVICE, Sheet, SheetFile, column_named, column_texts, texts_in_role
from firth.read._text_sheets import is_plain_text, read_lines

# Raises InputError for a phrase that cannot be used.
PhraseCheck = Callable[[str], object]


def read_phrase_table(file: SheetFile) -> Sheet:
    """Read a table of phrases, with a note if its header looks like phrases too."""
    sheet = file.read()
    if file.header and all(" " in header and not roles.ANY_PHRASE.matches(header) for header in sheet.columns[:2]):
        note(f"{sheet.name}: took {sheet.columns[0]!r} as a header. {NO_HEADER_ADVICE}")
    return sheet


def read_phrase_sheet(file: SheetFile, columns: str | None) -> Sheet:
    """Read a table of phrases; or unless the user named `columns`, a text file with one on each line."""
    return read_lines(file, "phrase") if is_plain_text(file) and not columns else read_phrase_table(file)


def row_phrases(sheet: Sheet, columns: str | None, check: PhraseCheck) -> list[str | None]:
    """Return each row's phrase, or None if it fails the `check`.

    `columns` is what the user gave for `--columns`: one column, or several whose words are joined, as in `a+b`.
    """
    return [phrases[0] if phrases else None for phrases in _phrases(sheet, columns, check, count=1)]


def compared_phrases(sheet: Sheet, columns: str | None, check: PhraseCheck) -> list[tuple[str, ...] | None]:
    """Return each row's two phrases, or None if either fails the `check`. `columns` has the form `a+b,c+d`."""
    return _phrases(sheet, columns, check, count=2)


def row_triples(sheet: Sheet) -> list[tuple[str, str, str]] | None:
    """Return each row's subject, verb and object. None unless columns are named for the verb and one of the others."""
    subjects = texts_in_role(sheet, roles.SUBJECT)
    verbs = texts_in_role(sheet, roles.VERB)
    objects = texts_in_role(sheet, roles.OBJECT)
    if not verbs or not (subjects or objects):
        return None
    blanks = [""] * len(verbs)
    return list(zip(subjects or blanks, verbs, objects or blanks, strict=True))


def _phrases(sheet: Sheet, columns: str | None, check: PhraseCheck, count: int) -> list[tuple[str, ...] | None]:
    if columns:
        sides = [_named_columns(sheet, side) for side in columns.split(",")]
    else:
        sides = [[column] for column in _likely_columns(sheet, count)]
    if len(sides) != count:
        wanted = "one column" if count == 1 else "two columns, parted by a comma, tab or semicolon"
        raise InputError(f"--columns must name {wanted}." if columns else f"{sheet.name} needs {wanted}.")

    rows: list[tuple[str, ...] | None] = []
    for row in sheet.rows:
        phrases = tuple(" ".join(cell_text(row[column]) for column in side) for side in sides)
        rows.append(phrases if all(_passes(check, phrase) for phrase in phrases) else None)
    return rows


def _named_columns(sheet: Sheet, side: str) -> list[int]:
    """Return the columns in `a+b`, unless that is itself a header."""
    names = side.split("+") if find_column(sheet.columns, side) is None else [side]
    return [column_named(sheet, name) for name in names]


def _likely_columns(sheet: Sheet, count: int) -> list[int]:
    """Return the `count` columns that are named for phrases, or else the first that hold neither ids nor numbers."""
    usable = [
        column
        for column, header in enumerate(sheet.columns)
        if not roles.NOT_PHRASE.matches(header)
        and any(text and cell_number(text) is None for text in column_texts(sheet, column))
    ]
    named = [column for column in usable if roles.PHRASE.matches(sheet.columns[column])]
    if len(named) == count:
        return named

    columns = usable[:count]
    are_single_words = not any(" " in text for column in columns for text in column_texts(sheet, column))
    # Single words, with more columns beside them, may be the parts of phrases.
    is_doubtful = columns != list(range(count)) or (are_single_words and len(usable) > count)
    if len(columns) == count and is_doubtful:
        headers = " and ".join(sheet.columns[column] for column in columns)
        example = "a+b" if count == 1 else "a+b,c+d"
        note(f"{sheet.name}: took the phrases from {headers}. For others, give --columns, as in {example}")
    return columns


def _passes(check: PhraseCheck, phrase: str) -> bool:
    try:
        check(phrase)
    except InputError:
        return False
    return True
