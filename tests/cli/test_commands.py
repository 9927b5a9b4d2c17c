import csv
import io
import json
import re
from datetime import date

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from firth.cli._main import program


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("info", "documents tokens types spaces"),
        ("frequency cat", "word frequency documents status"),
        ("concordance cat", "id left match right"),
        ("collocations cat", "context frequency score"),
        ("similar cat NOT dog", "item similarity"),
        ("analogy cat furry car", "item similarity"),
        ("similarity cat dog", "a b similarity status"),
        ("explain cat dog", "context share kind line_a line_b"),
        ("spaces", "name items dimensions status"),
    ],
)
def test_every_format_holds_the_same_rows(cli, rows, store, command, fields):
    name, *arguments = command.split()
    expected = rows(name, store, *arguments)
    assert set(fields.split()) <= set(expected[0])
    for format_, delimiter in (("csv", ","), ("tsv", "\t")):
        out = cli(name, store, *arguments, "--format", format_).out
        written = list(csv.DictReader(io.StringIO(out), delimiter=delimiter))
        first = fields.split()[0]
        assert [row[first] for row in written] == [str(row[first]) for row in expected]
    assert str(expected[0][first]) in cli(name, store, *arguments).out


def test_every_command_is_found_and_is_named_in_the_help(cli):
    names = program.list_commands(None)
    assert "similar" in names
    assert [program.get_command(None, name).name for name in names] == names
    assert set(names) <= set(cli("--help").out.split())


def test_no_hits_is_an_empty_table(cli, rows, store):
    assert rows("concordance", store, "unicorn") == rows("collocations", store, "unicorn") == []
    assert cli("concordance", store, "unicorn", "--format", "csv").out.startswith("id,left,match,right")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("similar STORE vyolin", "Close spellings: violin"),
        ("similar STORE cat -k 0", "-k"),
        ("similar STORE cat --space other", "The spaces are: words"),
        ("similar STORE cat --among missing.txt", "missing.txt"),
        ("similar STORE cat -o nowhere/a.csv", "no folder nowhere"),
        ("similar STORE cat --format xlsx", "-o FILE.xlsx"),
        ("similar missing.firth cat", "no store at missing.firth"),
        ("simliar STORE cat", "Did you mean similar"),
        ("similarity STORE cat", "two words"),
        ("build STORE .", "--force"),
        ("build new.firth missing.txt", "missing.txt"),
        ("build new.firth . --language English", "a code such as en"),
        ("space STORE ../up", "name"),
        ("export STORE -o nowhere/v.txt", "Cannot write"),
        ("remove STORE nobody", "nobody"),
    ],
)
def test_a_mistake_is_one_or_two_lines(cli, store, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*(store if word == "STORE" else word for word in command.split()))
    assert outcome.status
    assert not outcome.out
    assert message in outcome.err
    assert len(outcome.err.splitlines()) <= 2
    assert not list(tmp_path.iterdir())


def test_a_historians_folder(cli, rows, tmp_path):
    scans = tmp_path / "scans"
    store = tmp_path / "papers.firth"
    scans.mkdir()
    (scans / "a.txt").write_bytes("The wire-\r\nless café is open.".encode("cp1252"))
    (scans / "b.txt").write_text("A wireless set.")
    (scans / "c.pdf").write_text("not a PDF")
    (tmp_path / "dates.csv").write_text("File;Date\na.txt;25.03.1901\nb.txt;26.03.1931\n")
    command = ["build", store, scans, "--metadata", tmp_path / "dates.csv", "--rejoin-hyphens"]
    assert cli(*command, "--strict").status == 1
    assert "2 documents, 8 tokens; 1 file skipped" in cli(*command).err
    assert [row["id"] for row in rows("concordance", store, "wireless", "--where", "date<1920")] == ["a.txt"]

    assert cli("space", store, "early", "--where", "date<1920", "--no-spelling").status == 0
    (tmp_path / "d.txt").write_text("An owl hoots.")
    assert "--refresh" in cli("add", store, tmp_path / "d.txt").err
    assert "out of date" in cli("similar", store, "wireless").err
    assert cli("remove", store, "b.txt").status == 0
    assert [row["status"] for row in rows("spaces", store, "--refresh")] == ["current"] * 2
    assert cli("spaces", store, "--show-recipe", "early", "-o", tmp_path / "early.json").status == 0
    assert json.loads((tmp_path / "early.json").read_text())["where"] == ["date<1920"]
    assert cli("space", store, "again", "--recipe", tmp_path / "early.json").status == 0
    assert rows("similar", store, "café", "--space", "again") == rows("similar", store, "café", "--space", "early")
    assert "is sound" in cli("check", store).err


def test_a_psycholinguists_workbook(cli, store, space, tmp_path):
    table = [
        ["Prime", "Target", "similarity", "code", "day"],
        ["Cat", "dog", 5, "007", date(2024, 3, 1)],
        ["cat", "unicorn", 1, "=1+1", date(2024, 3, 2)],
        ["", "dog", 2, "null", date(2024, 3, 3)],
    ]
    with xlsxwriter.Workbook(
        tmp_path / "in.xlsx", {"strings_to_formulas": False, "default_date_format": "d/m/yy"}
    ) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)
    assert cli("similarity", store, "--pairs", tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx").status == 0
    header, *written = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert header[2:] == ["similarity_input", "code", "day", "similarity", "status", "frequency_a", "frequency_b"]
    assert [row[:5] for row in written] == table[1:]
    assert [row[5:7] for row in written] == [
        [pytest.approx(space.similarity("cat", "dog")), "ok"],
        ["", "unicorn: absent"],
        ["", "empty cell"],
    ]


def test_pairs_without_a_header(cli, rows, store, tmp_path):
    (tmp_path / "p.csv").write_text("cat,dog\ncar,bus\n")
    assert [row["column1"] for row in rows("similarity", store, "--pairs", tmp_path / "p.csv", "--no-header")] == [
        "cat",
        "car",
    ]
    assert "--no-header" in cli("similarity", store, "--pairs", tmp_path / "p.csv").err


def test_text_stays_text(cli, rows, tmp_path):
    text = "=HYPERLINK(1) [bold]x\x1b[2J\x9b\u202e fox @SUM(1)"
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "-a\x1b]0;", "text": text}))
    cli("build", tmp_path / "s", tmp_path / "a.jsonl", "--no-space")
    for format_ in ("table", "csv", "tsv", "json"):
        out = cli("concordance", tmp_path / "s", "fox", "--format", format_).out
        assert "[bold]x" in out
        assert not re.search("[\x1b\x9b\u202e]", out)
    assert "\x1b" not in cli("add", tmp_path / "s", tmp_path / "a.jsonl").err
    assert rows("concordance", tmp_path / "s", "fox")[0]["left"] == text[: text.index("fox")]
    cli("concordance", tmp_path / "s", "fox", "-o", tmp_path / "out.csv")
    _, row = csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8")))
    assert [cell[:2] for cell in row[:4]] == ["'-", "'=", "fo", "' "]
