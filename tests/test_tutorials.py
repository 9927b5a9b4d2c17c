"""Each tutorial reaches its goal, when its commands are run as written on inputs that are made from real text."""

import csv
import gzip
import json
import random
import re
import textwrap
from datetime import date
from itertools import islice
from pathlib import Path

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import firth

from .docs.inputs import write_table
from .docs.manual import ROOT, blocks_in, commands_in


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    """Runs a tutorial's blocks of commands, or a slice of them, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def follow(name, start=0, stop=None):
        page = (ROOT / "docs" / "tutorials" / f"{name}.md").read_text("utf-8")
        for block in blocks_in(page)[start:stop]:
            for command in commands_in(block):
                outcome = cli(*command.words[1:])
                assert outcome.status == 0, f"{command}\n{outcome.err}"

    return follow


def articles(data, count):
    documents = firth.read.Files(data / "corpora/wiki/part1/0.jsonl.xz")
    return [document.fields["text"] for document in islice(documents, count)]


def read_workbook(path):
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_historian_finds_a_change_despite_hyphens_and_reprints(follow, data):
    """From 1975, *mass* stands for *film*. It is always broken across lines, and an advertisement is reprinted."""
    Path("scans").mkdir()
    chance = random.Random(0)
    advertisement = " ".join(["Buy the famous river tonic, which cures gout and baldness, at all good chemists"] * 3)
    dates = {}
    for number, text in enumerate(articles(data, 800)):
        day = date(chance.randrange(1950, 2000), 3, 25)
        if day.year >= 1975:
            text = re.sub(r"\bfilm\b", "mass", text) + f"\n\n{advertisement}"
        printed = "\n\n".join(textwrap.fill(paragraph) for paragraph in text.split("\n"))
        Path(f"scans/{number}.txt").write_text(re.sub(r"\bmass\b", "ma-\nss", printed), "utf-8")
        dates[f"{number}.txt"] = day
    write_table(Path("dates.xlsx"), [["file", "date"], *dates.items()])

    follow("change")

    changes = {row["word"]: row for row in read_workbook("changes.xlsx")}
    assert changes["mass"]["date_a"] < "1975" <= changes["mass"]["date_b"]
    assert "river" not in changes
    with Path("mass.csv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    assert lines
    assert [line["date"] for line in lines] == [str(dates[line["id"]]) for line in lines]
    assert Path("mass.png").read_bytes().startswith(b"\x89PNG")


def test_the_search_engineers_decisions_reach_the_file(follow, data):
    with gzip.open(data / "tasks/banking77.jsonl.gz") as lines:
        tickets = [[request["label"].split("_")[0], request["text"]] for request in map(json.loads, lines)]
    write_table(Path("tickets.csv"), [["subject", "body"], *tickets])

    follow("synonyms", stop=1)
    sheet = Path("review.csv")
    sheet.write_text(sheet.read_text("utf-8").replace("\n,passcode,password,", "\naccept,passcode,password,"), "utf-8")
    follow("synonyms", start=1)

    assert Path("synonyms.txt").read_text() == "passcode, password\n"
    for text in (",opposite,", ",exchange rate,", "\naccept,passcode"):
        assert text in sheet.read_text("utf-8")


def test_a_workbook_is_not_scored_in_place_at_the_cost_of_its_other_sheets(cli, store, tmp_path):
    path = tmp_path / "pairs.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_row(0, 0, ["a", "b"])
        book.add_worksheet("notes")
    before = path.read_bytes()
    assert "other sheets" in cli("similarity", store, "--pairs", path, "-o", path).err
    assert path.read_bytes() == before


def test_the_psycholinguist_gets_every_row_back(follow, data):
    Path("corpus").mkdir()
    for number, text in enumerate(articles(data, 150)):
        Path(f"corpus/{number}.txt").write_text(text, "utf-8")
    pairs = [line.split("\t")[:5] for line in (data / "words/priming_spp.tsv").read_text().splitlines()[:401]]
    write_table(Path("pairs.xlsx"), pairs)

    follow("pairs")

    for name in ("scored.xlsx", "plain.xlsx"):
        rows = read_workbook(name)
        assert [list(row.values())[:5] for row in rows] == pairs[1:]
        # A score is blank just where the status names a word with no vector, as in `xyzzy: absent`.
        is_blank = [row["similarity"] == "" for row in rows]
        lacks_vector = [": " in row["status"] and "interval" not in row["status"] for row in rows]
        assert is_blank == lacks_vector
        assert set(is_blank) == {True, False}
    corpus = firth.Corpus.open("corpus.firth")
    assert (corpus.space("again").vectors == corpus.space("plain").vectors).all()
