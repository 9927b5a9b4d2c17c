"""Each tutorial's commands, as they are written, on inputs that are made from real text."""

import csv
import gzip
import json
import random
import re
import shlex
import textwrap
from datetime import date
from itertools import islice
from pathlib import Path

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import firth


@pytest.fixture
def steps(cli, tmp_path, monkeypatch):
    """Runs a page's blocks of commands, one for each step of the iterator."""
    monkeypatch.chdir(tmp_path)

    def steps(name):
        page = (Path(__file__).parents[1] / "docs" / "tutorials" / f"{name}.md").read_text("utf-8")
        for block in re.findall(r"(?s)```sh\n(.*?)```", page):
            outcomes = [cli(*shlex.split(line)[1:]) for line in block.splitlines()]
            assert [own.err for own in outcomes if own.status] == []
            yield outcomes

    return steps


def articles(data, count):
    return [own.fields["text"] for own in islice(firth.read.Files(data / "corpora/wiki/part1/0.jsonl.xz"), count)]


def write_workbook(path, rows):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def read_workbook(path):
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_historian_finds_a_change_despite_hyphens_and_reprints(steps, data):
    """From 1975, *mass* stands for *film*. It is always broken across lines, and an advertisement is reprinted."""
    Path("scans").mkdir()
    chance, dates = random.Random(0), [["file", "date"]]
    advertisement = " ".join(["Buy the famous river tonic, which cures gout and baldness, at all good chemists"] * 3)
    for number, text in enumerate(articles(data, 800)):
        day = date(chance.randrange(1950, 2000), 3, 25)
        text = re.sub(r"\bfilm\b", "mass", text) + f"\n\n{advertisement}" if day.year >= 1975 else text
        printed = "\n\n".join(textwrap.fill(own) for own in text.split("\n"))
        Path(f"scans/{number}.txt").write_text(re.sub(r"\bmass\b", "ma-\nss", printed), "utf-8")
        dates.append([f"{number}.txt", day])
    write_workbook("dates.xlsx", dates)
    list(steps("change"))
    found = {row["word"]: row for row in read_workbook("changes.xlsx")}
    assert found["mass"]["date_a"] < "1975" <= found["mass"]["date_b"]
    assert "river" not in found
    with Path("mass.csv").open(encoding="utf-8") as file:
        assert all(row["date"] == str(dict(dates)[row["id"]]) for row in csv.DictReader(file))
    assert Path("mass.png").read_bytes().startswith(b"\x89PNG")


def test_the_search_engineers_decisions_reach_the_file(steps, data):
    with gzip.open(data / "tasks/banking77.jsonl.gz") as lines, Path("tickets.csv").open("w", encoding="utf-8") as file:
        tickets = ([own["label"].split("_")[0], own["text"]] for own in map(json.loads, lines))
        csv.writer(file).writerows([["subject", "body"], *tickets])
    next(tutorial := steps("synonyms"))
    sheet = Path("review.csv")
    sheet.write_text(sheet.read_text("utf-8").replace("\n,passcode,password,", "\naccept,passcode,password,"), "utf-8")
    list(tutorial)
    assert Path("synonyms.txt").read_text() == "passcode, password\n"
    assert all(text in sheet.read_text("utf-8") for text in (",opposite,", ",exchange rate,", "\naccept,passcode"))


def test_a_workbook_is_not_scored_in_place_at_the_cost_of_its_other_sheets(cli, store, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "pairs.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["a", "b"])
        book.add_worksheet("notes")
    before = path.read_bytes()
    assert "other sheets" in cli("similarity", store, "--pairs", path, "-o", path).err
    assert path.read_bytes() == before


def test_the_psycholinguist_gets_every_row_back(steps, data):
    Path("corpus").mkdir()
    for number, text in enumerate(articles(data, 150)):
        Path(f"corpus/{number}.txt").write_text(text, "utf-8")
    pairs = [line.split("\t")[:5] for line in (data / "words/priming_spp.tsv").read_text().splitlines()[:401]]
    write_workbook("pairs.xlsx", pairs)
    list(steps("pairs"))
    for name in ("scored.xlsx", "plain.xlsx"):
        rows = read_workbook(name)
        assert [list(row.values())[:5] for row in rows] == pairs[1:]
        assert {
            (row["similarity"] == "", ": " in row["status"] and "interval" not in row["status"]) for row in rows
        } == {
            (True, True),
            (False, False),
        }
    corpus = firth.Corpus.open("corpus.firth")
    assert (corpus.space("again").vectors == corpus.space("plain").vectors).all()
