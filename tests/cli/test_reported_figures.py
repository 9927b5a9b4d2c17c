"""The figures that commands report beside their tables, against values that are worked out here."""

import pytest

from firth.documents._accuracy import held_out_accuracy
from firth.documents._classes import Learned
from firth.read._pair_sheets import PairQuestion
from firth.relations._multiple_choice import choice_accuracy


def test_an_unanswered_question_earns_what_a_guess_would():
    question = PairQuestion(("a", "b"), [("c", "d"), ("e", "f"), ("g", "h"), ("i", "j")])
    # Right, wrong, not answered, with no known answer, and faulty.
    questions = [question, question, question, question, None]
    choices = ["c:d", "e:f", None, "c:d", None]
    right_choices = ["c:d", "c:d", "c:d", None, "c:d"]
    assert choice_accuracy(questions, choices, right_choices) == (pytest.approx(1.25 / 3), 2, 3)
    assert choice_accuracy([question], ["c:d"], [None]) is None


def test_a_label_counts_by_its_held_out_documents():
    common = Learned("common", documents=40, held_out=8, recall=0.75, terms=[])
    rare = Learned("rare", documents=10, held_out=2, recall=0.5, terms=[])
    single = Learned("single", documents=1, held_out=0, recall=None, terms=[])
    assert held_out_accuracy([common, rare, single]) == (0.7, 10)
    assert held_out_accuracy([single]) is None
