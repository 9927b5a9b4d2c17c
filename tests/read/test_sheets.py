"""Users' tables of words, pairs and questions, read from Python."""

import pytest

from firth._base._errors import InputError
from firth.read import read_pairs, read_sheet
from firth.read._pair_sheets import pair_questions
from firth.read._roles import ColumnRole
from firth.read._sheet import numbers_by_row


def test_a_role_prefers_its_earlier_names_and_then_its_patterns():
    role = ColumnRole("query id", "id", patterns=[r"topic ?\d"])
    headers = ["Topic_1", " ID ", "text", "Query_ID"]
    assert role.find(headers) == 3
    assert role.find(headers[:3]) == 1
    assert role.find(["text", "topic 2"]) == 1
    assert role.find(["topic 22", "idea"]) is None
    assert role.find_all(headers) == [0, 1, 3]


def test_a_sheet_keeps_its_cells_and_their_lines(workbook):
    sheet = read_sheet(workbook("a.xlsx", Data=[["Spring study"], [], ["Word", "Code"], ["cat", 12], ["NA", "007"]]))
    assert (sheet.columns, sheet.rows, sheet.lines) == (["Word", "Code"], [["cat", 12], ["NA", "007"]], [4, 5])
    assert sheet.column(" code") == ["12", "007"]
    with pytest.raises(InputError, match="no column 'class', only Word, Code"):
        sheet.column("class")


@pytest.mark.parametrize(
    "content",
    [
        "pair,label\nmason:stone,uses\nice  cream : cone,in\n",
        "relation;tail;head\nuses;stone;mason\nin;cone;ice cream\n",
        "n\tleft\tright\n1\tmason\tstone\n2\tice cream\tcone\n",
    ],
)
def test_pairs_in_one_column_or_two(write, content):
    assert read_pairs(write("a.csv", content)) == [("mason", "stone"), ("ice cream", "cone")]


def test_a_pair_is_not_lost_as_a_header(write):
    path = write("a.csv", "mason:stone\npotter:clay\n")
    with pytest.raises(InputError, match="no header"):
        read_pairs(path)
    assert read_pairs(path, header=False) == [("mason", "stone"), ("potter", "clay")]


@pytest.mark.parametrize(("headers", "mark"), [("C,B,A", "a"), ("choice 3,choice 2,choice 1", "1")])
def test_an_answer_names_the_column_with_its_mark(write, headers, mark):
    path = write("a.csv", f"answer,{headers},stem\n{mark},sun:moon,cat:dog,potter:clay,mason:stone\n")
    _, answers = pair_questions(read_sheet(path))
    assert answers == ["potter:clay"]


@pytest.mark.parametrize(("typed", "number"), [("1.200", 1200), ("3,125", 3.125)])
def test_a_column_of_scores_has_one_decimal_mark(write, typed, number):
    sheet = read_sheet(write("a.csv", f"word;score\ncat;2,5\ndog;\nvan;{typed}\n"))
    assert numbers_by_row(sheet, sheet.column("score"), "score") == {0: 2.5, 2: number}
