import csv
import io
from datetime import UTC, date, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import firth
from firth._base._errors import InputError
from firth.read import Files, read_words
from firth.read._cells import cell_number, cell_text
from firth.read._roles import find_column
from firth.read._table import read_table
from firth.text._values import parse_date


def cells(path, **options):
    table = read_table(path, **options)
    return [table.columns, *(row for _, row in table.rows)]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,score\n007,null,1.5\nNA,café,2\n",
        "\ufeffa;b;score\r\n007;null;1,5\r\n;;\r\nNA;café;2",
        'sep=|\na|b|score\n"007"|null|1.5\nNA|café|2\n',
        "My pairs\n\na\tb\tscore\n007\tnull\t1.5\n\nNA\tcafé\t2\n".encode("utf-16"),
        "Pairs, spring term\na,b,score\n007, null ,1.5\na,b,score\nNA,café,2\n".encode("cp1252"),
        ",a,b,score,\n,007,null,1.5,\n,NA,café,2,\n",
        "```csv\na,b,score\n007,null,1.5\nNA,café,2\n```\n",
        "a b score\n007 null 1.5\nNA café 2\n",
    ],
)
def test_tables_as_people_save_them(write, content):
    header, *rows = cells(write("a.csv", content))
    assert header == ["a", "b", "score"]
    assert [(a, b, cell_number(score)) for a, b, score in rows] == [("007", "null", 1.5), ("NA", "café", 2)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.text('x,;"\n ', max_size=6).map("w{}w".format), min_size=3, max_size=3), max_size=5),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes(write, rows, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([["a", "b", "c"], *rows])
    assert cells(write("a.csv", buffer.getvalue())) == [["a", "b", "c"], *rows]


@pytest.mark.parametrize(
    "rows", [[['"x', "1"], ["y", "2"]], [['"x', "1"], ["y", "2"], ['z"', "3"]], [['"', '"'], ["y", "2"]]]
)
def test_a_stray_quote_in_tsv_swallows_nothing(write, rows):
    assert cells(write("a.tsv", "a\tb\n" + "".join("\t".join(row) + "\n" for row in rows)))[1:] == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\nx,1\n"y,2\nz,3\n', 'line 3: a cell that opens with "'),
        ("a,b\nx,1\ny,2\nred, old,3\n", "line 4: has a cell outside the table's 2 columns"),
        ("\n\n", "is empty"),
    ],
)
def test_broken_tables(write, content, message):
    with pytest.raises(InputError, match=message):
        cells(write("a.csv", content))


def test_the_other_delimiter_inside_cells(write):
    assert cells(write("a.csv", 'n,t\n1,"a\tb"\n2,"c\td"\n')) == [["n", "t"], ["1", "a\tb"], ["2", "c\td"]]
    assert cells(write("a.tsv", "t\na, b\nc, d\n")) == [["t"], ["a, b"], ["c, d"]]


def test_a_late_remark_beside_a_sheet(workbook):
    rows = [["a", "b"], *[["x", "y"]] * 100, ["x", "y", "check"]]
    assert cells(workbook("a.xlsx", Data=rows))[-1] == ["x", "y", "check"]


def test_row_numbers_padding_and_no_header(write):
    table = read_table(write("a.csv", 'x,"two\nlines"\n\ny\nz,3\n'), header=False)
    assert table.columns == ["column1", "column2"]
    assert list(table.rows) == [(1, ["x", "two\nlines"]), (4, ["y", ""]), (5, ["z", "3"])]


def test_a_data_frames_unnamed_index(write):
    assert cells(write("a.csv", ",a,b\n0,x,y\n1,z,w\n"))[:2] == [["column1", "a", "b"], ["0", "x", "y"]]


def test_workbooks(workbook, caplog):
    rows = [
        ["Tickets"],
        [],
        ["ID", "Text", "Day"],
        [12, "one", date(2020, 1, 2)],
        ["007", "two", "2021-03-04"],
    ]
    path = workbook("a.xlsx", Readme=[["Exported"], ["by hand"]], Data=rows, More=[["text"], ["three"]])
    assert [(d.id, d.metadata) for d in Files(path)] == [
        ("12", {"day": date(2020, 1, 2)}),
        ("007", {"day": date(2021, 3, 4)}),
    ]
    assert caplog.text.count("--sheet") == 1
    assert cells(path, sheet="more") == [["text"], ["three"]]
    with pytest.raises(InputError, match="Readme, Data, More"):
        cells(path, sheet="absent")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffice  cream\r\n\r\n null \r\n"),
        ("a.csv", "ice cream\nnull\n"),
        ("a.csv", "My list\n\nWord\nice cream\nnull\n"),
        ("a.csv", "entry;count\nice cream;3\nnull;4\n"),
        ("a.tsv", "ice cream\t3\nnull\t4\n"),
    ],
)
def test_word_lists(write, name, content):
    assert read_words(write(name, content)) == ["ice cream", "null"]


def test_gold_files_lose_no_row(data):
    paths = sorted((data / "words").glob("*[0-9].tsv"))
    assert paths
    for path in paths:
        assert cells(path) == [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def test_cell_helpers():
    assert find_column(["Word 1", " SCORE "], "rating", "score") == 1
    assert find_column(["a"], "b") is None
    assert [cell_text(cell) for cell in (12.0, 1.5, True, date(2020, 1, 2))] == [
        "12",
        "1.5",
        "true",
        "2020-01-02",
    ]
    numbers = {"7,35": 7.35, "0,125": 0.125, "1.234,5": 1234.5, "1,234.5": 1234.5, "−２": -2, "1.234": 1.234}
    assert {text: cell_number(text) for text in numbers} == numbers
    assert {cell_number(cell) for cell in ("1,234", "nan", "inf", "1_0", "", True)} == {None}


@pytest.mark.parametrize(
    "text",
    ["1901-03-25", "1901/3/25", "25.03.1901", "25/03/1901", "3/25/1901", "March 25th, 1901", "25-Mar-1901"],
)
def test_date_spellings(text):
    assert parse_date(text) == date(1901, 3, 25)


def test_times_and_things_that_are_not_one_date():
    assert parse_date("2020-01-02T03:04:05Z") == datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert parse_date("2 Jan 2020 12:30 am") == datetime(2020, 1, 2, 0, 30)
    assert {parse_date(text) for text in ("01/02/2024", "25/03/01", "1901", "2023-02-30", "May")} == {None}


@pytest.mark.parametrize(
    ("name", "column", "values", "warning"),
    [
        ("x", ["1", "NA", "#DIV/0!", "-3"], [1, None, None, -3], ""),
        ("x", ["1", "2,5"], [1.0, 2.5], ""),
        ("x", ["1,234", "1,234,567"], [1234, 1234567], ""),
        ("x", ["12", "007"], ["12", "007"], ""),
        ("x", ["1", "12345678901234567"], ["1", "12345678901234567"], ""),
        ("x", ["NA", "EU"], ["NA", "EU"], ""),
        ("x", ["TRUE", "false"], [True, False], ""),
        ("x", ["01/02/2024", "01/13/2024"], [date(2024, 1, 2), date(2024, 1, 13)], ""),
        ("date", ["19010325"], [date(1901, 3, 25)], ""),
        ("date", ["1901"], [1901], ""),
        ("date", ["44280"], [44280], "numbers, not dates"),
        ("x", ["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"], "day or the month"),
        ("x", ["spring", "1901-03-25"], ["spring", "1901-03-25"], "'spring' in row 2"),
        ("x", ["25/03/01"], ["25/03/01"], "not a full date"),
        ("x", ["1,234", "5"], ["1,234", "5"], "decimals or thousands"),
        ("x", ["$5", "$6"], ["$5", "$6"], "not a plain number"),
    ],
)
def test_a_column_has_one_type(write, caplog, name, column, values, warning):
    path = write("a.csv", f"text;{name}\n" + "".join(f"words;{cell}\n" for cell in column))
    assert repr([document.metadata.get(name) for document in Files(path)]) == repr(values)
    assert warning in caplog.text if warning else not caplog.text


def test_other_columns_settle_the_decimal_mark(write):
    (document,) = Files(write("a.csv", "text;price;count\nwords;2,5;12.000\n"))
    assert repr(document.metadata) == "{'price': 2.5, 'count': 12000}"


def test_the_last_row_can_decide_a_columns_type(write):
    path = write("a.csv", "text,code\n" + "".join(f"words,{n}\n" for n in range(3000)) + "words,007\n")
    assert next(iter(Files(path))).metadata == {"code": "0"}


def test_text_columns(write):
    path = write("a.csv", f"Key, Subject ,Message,n,n\nk1,It will not start,{'word ' * 40_000}end,1,2\n")
    with pytest.raises(InputError, match="--text-column one of: key, subject, message"):
        list(Files(path))
    with pytest.raises(InputError, match=r"no column 'ref'\. --id-column"):
        list(Files(path, text_columns="subject", id_column="ref"))
    (document,) = Files(path, text_columns=["MESSAGE", "subject"], id_column="KEY")
    assert (document.id, document.metadata) == ("k1", {"n": 1, "n_2": 2})
    assert [(name, len(text)) for name, text in document.fields.items()] == [
        ("message", 200_003),
        ("subject", 17),
    ]


def test_a_first_text_is_not_lost_as_a_header(write):
    with pytest.raises(InputError, match="Add a header row"):
        list(Files(write("a.csv", "The first text is here\nThe second text is here\n")))


def test_rows_without_text_or_id_are_counted(write, caplog):
    path = write("a.csv", "id,text,n\na,one,1\n,two,2\nTotal,,3\n")
    assert [document.id for document in Files(path)] == ["a", "a.csv:2"]
    assert "left out 1 row" in caplog.text
    assert "1 row with no 'id'" in caplog.text


def test_formulas_that_were_never_calculated_are_noted(workbook, caplog):
    assert cells(workbook("plain.xlsx", Data=[["a", "b"], ["x", "y"]])) == [["a", "b"], ["x", "y"]]
    assert "formulas" not in caplog.text
    assert cells(workbook("a.xlsx", Data=[["a", "b"], ["x", "=UPPER(A2)"]]))[1] == ["x", 0]
    assert "formulas that may read as blank or 0" in caplog.text


def test_joined_exports_with_no_counts(write):
    with pytest.raises(InputError, match="no counts under its header"):
        firth.read_counts(write("a.csv", "row,context,count\n" * 2))
