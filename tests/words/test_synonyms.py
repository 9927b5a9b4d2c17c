import csv
import random
import shutil
import subprocess
from pathlib import Path

import pytest
import xlsxwriter

import firth
from firth import words

FRAMES = {
    ("passcode", "password"): ("forgot|reset|changed", "secret|digits|expired"),
    ("sign up", "signup"): ("free|newsletter|finished", "form|page|bonus"),
    ("enable", "disable"): ("settings|toggle|menu", "alerts|cookies|tracking"),
    ("deposit", "withdrawal"): ("cash|branch|teller", "slip|limit|receipt"),
    ("laptop", "notebook"): ("dropped|dell|slim", "battery|keyboard|hinge"),
}


@pytest.fixture
def tickets(build):
    chance = random.Random(0)
    texts = []
    for terms, (before, after) in list(FRAMES.items()) * 150:
        texts.append(f"{chance.choice(before.split('|'))}, {chance.choice(terms)}, {chance.choice(after.split('|'))}")
    return build(texts)


def sheet(path):
    with path.open(encoding="utf-8") as file:
        return {frozenset((row["term"], row["synonym"])): row for row in csv.DictReader(file)}


def test_candidates_have_their_kind_and_evidence(tickets):
    found = {frozenset((row.term, row.synonym)): row for row in words.synonyms(tickets)}
    rows = [found[frozenset(terms)] for terms in FRAMES]
    assert [row.kind for row in rows] == [None, "spelled alike", "opposite", "opposite", None]
    for row, frame in zip(rows, FRAMES.values(), strict=True):
        assert row.contexts
        assert set(row.contexts) <= set("|".join(frame).split("|"))
        assert row.term in row.line_a == tickets.document(row.id_a)["text"]
        assert row.synonym in row.line_b
        assert row.frequency_a == tickets.frequency(row.term)[0].frequency


def test_decisions_and_notes_outlast_a_rebuild(tickets, cli, tmp_path):
    store = tickets.store.folder
    review = tmp_path / "review.csv"
    rules = tmp_path / "synonyms.txt"
    review.write_text(
        "Term;Synonym;Decision;Why\npassword;passcode;Yes;\nenable;disable;no;\nlaptop;notebook;one way;\n"
        "'+one;upvote;accept;ours\ncash;keyboard;;ask Ops\n",
        encoding="utf-8-sig",
    )
    assert cli("words", "synonyms", store, "-k", 2, "-o", review).status == 0
    firth.Corpus.build(store, texts=["cats chase mice, dogs chase cats, dogs bite mice"] * 9, force=True)
    assert cli("words", "synonyms", store, "-o", review, "--export", rules).status == 0
    rows = sheet(review)
    assert rows[frozenset(("enable", "disable"))]["decision"] == "reject"
    assert rows[frozenset(("cash", "keyboard"))]["Why"] == "ask Ops"
    assert rows[frozenset(("'+one", "upvote"))]["Why"] == "ours"
    assert rules.read_text() == "+one, upvote\nlaptop => laptop, notebook\npassword, passcode\n"


def test_nothing_that_the_reviewer_typed_is_lost(tickets, cli, tmp_path):
    review = tmp_path / "review.csv"
    review.write_text("decision,term,synonym,status\naccept,passcode,password,ask Ops\n,atm,cash point,\n")
    for _ in range(2):
        assert cli("words", "synonyms", tickets.store.folder, "-o", review).status == 0
    rows = sheet(review)
    assert rows[frozenset(("passcode", "password"))]["status_input"] == "ask Ops"
    assert rows[frozenset(("atm", "cash point"))]["status_input"] == ""
    assert "would lose" in cli("words", "synonyms", tickets.store.folder, "-o", review, "--format", "json").err
    book = tmp_path / "review.xlsx"
    with xlsxwriter.Workbook(book) as workbook:
        page = workbook.add_worksheet()
        page.write_row(0, 0, ["decision", "term", "synonym"])
        page.write_comment(0, 0, "ask Ops")
    assert "comments" in cli("words", "synonyms", tickets.store.folder, "-o", book).err


def test_the_notes_of_two_reviewers_are_merged(tickets, tmp_path):
    (tmp_path / "ann.csv").write_text("term,synonym,decision,why\nlaptop,notebook,yes,common\nenable,disable,no,\n")
    (tmp_path / "bob.csv").write_text("term,synonym,decision,why,kind\nNotebook,laptop,,paper?,unsure\n")
    reviewed = words.read_review(tmp_path / "ann.csv") + words.read_review(tmp_path / "bob.csv")
    columns, rows = words.merge_review(words.synonyms(tickets, k=1, decisions=reviewed), reviewed)
    assert columns[-3:] == ["status", "why", "kind_input"]
    new, *decided = rows
    assert [new[0], *new[-2:]] == ["", None, None]
    assert [row[:3] + row[-2:] for row in decided] == [
        ["accept", "laptop", "notebook", ["common", "paper?"], "unsure"],
        ["reject", "enable", "disable", None, None],
    ]


def test_rows_serve_as_decisions(tickets, tmp_path, caplog):
    found = words.synonyms(tickets, k=2, decisions=[("atm", "till, bank", "accept"), ("cash", "slip", None)])
    assert words.export_synonyms(found, tmp_path / "synonyms.txt") == 1
    assert "Give each synonym a row" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("term,synonym,decision\na,b,maybe\n", "'maybe'"),
        ("term,synonym,decision\na,b,accept\nB,a,reject\n", "disagree"),
        ("term,synonym,verdict\na,b,accept\n", "column decision"),
        ("term,synonym,decision\na,,accept\nc,d,accept\ne,f,accept\n", "line 2"),
    ],
)
def test_an_unclear_sheet_is_left_as_it_is(tickets, cli, tmp_path, text, cause):
    review = tmp_path / "review.csv"
    review.write_text(text)
    outcome = cli("words", "synonyms", tickets.store.folder, "-o", review)
    assert (outcome.status, cause in outcome.err, review.read_text()) == (1, True, text)


def test_lucene_loads_the_export(tmp_path, caplog):
    jars = [
        *Path("/usr/share/java").glob("lucene-core-8*"),
        *Path("/usr/share/java").glob("lucene-analyzers-common-8*"),
    ]
    if not jars or not shutil.which("javac"):
        pytest.skip("needs a JDK and Debian's liblucene8-java")
    pairs = [
        ("top up", "topup"),
        ("acme, inc", "acme"),
        ("#bug", "x=>y"),
        ("c:\\", "Łódź"),
        ("log in", "login"),
        ("+", "plus"),
    ]
    decisions = [*((*pair, "accept") for pair in pairs), ("pet", "cat", "one way"), ("hot", "cold", "reject")]
    path = tmp_path / "synonyms.txt"
    assert words.export_synonyms(decisions, path) == 5
    assert "in is a stop word" in caplog.text
    command = ["java", "-cp", ":".join(map(str, jars)), Path(__file__).with_name("LoadSynonyms.java")]
    loaded = subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True).stdout.decode()
    both_ways = [("top up", "topup"), ("acme inc", "acme"), ("bug", "x y"), ("c", "łódź")]
    expected = {">".join(order) for pair in both_ways for order in (pair, pair[::-1])} | {"pet>pet", "pet>cat"}
    assert set(loaded.splitlines()) == expected
    words.export_synonyms(decisions, path, stop_words=[])
    assert b"log>login" in subprocess.run(command, input=path.read_bytes(), capture_output=True, check=True).stdout
