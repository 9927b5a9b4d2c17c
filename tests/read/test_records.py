import json
from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from firth._base._errors import InputError
from firth.read import Files
from firth.read._records import record_to_document
from firth.text._document import Document

RECORDS = [
    {"Text": "a\r\nb", "_id": 12, "title": "T", "by": {"name": "Zoë"}, "tags": [{"n": 1}, {"n": 2}]},
    {"Text": "half \ud83d", "_id": "007", "title": None, "day": "2020-01-02", "x": float("nan")},
]
DOCUMENTS = [
    Document("12", {"title": "T", "text": "a\nb"}, {"by.name": "Zoë", "tags.n": [1, 2]}),
    Document("007", {"text": "half \ufffd"}, {"day": date(2020, 1, 2)}),
]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "data": RECORDS}),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
def test_every_layout_of_json(write, name, content):
    documents = list(Files(write(name, content)))
    assert documents == DOCUMENTS
    assert list(documents[0].fields) == ["title", "text"]


def test_python_records_follow_the_same_rules():
    assert [record_to_document(record) for record in RECORDS] == DOCUMENTS


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_numeric_ids_keep_their_digits(write, name):
    spellings = ["1.1", "1.10", "12.0", "123456789012345678901234567890"]
    path = write(name, "".join(f'{{"id": {spelling}, "text": "x"}}\n' for spelling in spellings))
    assert [document.id for document in Files(path)] == ["1.1", "1.10", "12", spellings[3]]


def test_an_array_much_longer_than_a_block(write):
    texts = [f'é"{number}\\' * (number % 97) + "." for number in range(3000)] + ["long " * 200_000]
    path = write("a.json", json.dumps([{"text": text, "ok": False} for text in texts]))
    assert [document.fields["text"] for document in Files(path)] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"text": "a"},\n{"text": oops}]', "line 3: is not valid JSON"),
        ("a.json", '[{"text": "a"},', "cut short"),
        ("a.json", "[" * 100_000, "nested over 100"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 200 + "]" * 200 + "}", "nested over 100"),
        ("a.jsonl", '{"text": "a"}\n3\n', "line 2: each record"),
        ("a.jsonl", '{"q": "a", "r": "b"}\n', "--text-column one of: q, r"),
    ],
    ids=range(6),
)
def test_broken_json(write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(Files(write(name, content)))


def test_records_without_text_are_counted(write, caplog):
    documents = list(Files(write("a.jsonl", '{"text": "a"}\n{"note": "b"}\n')))
    assert documents[1] == Document("a.jsonl:2", {"text": ""}, {"note": "b"})
    assert "1 record had no 'text'" in caplog.text


def test_data_frames():
    columns = {"id": [1, None], "text": ["a", None], "at": [datetime(2020, 1, 2, 3), None], "n": [1.5, None]}
    expected = [
        Document("1", {"text": "a"}, {"at": datetime(2020, 1, 2, 3), "n": 1.5}),
        Document(None, {"text": ""}),
    ]
    frame = pd.DataFrame(columns)
    for records in (
        frame.to_dict("records"),
        [row for _, row in frame.convert_dtypes().iterrows()],
        pl.DataFrame(columns).to_dicts(),
    ):
        assert repr([record_to_document(record) for record in records]) == repr(expected)


def test_numpy_values_become_built_in_ones():
    record = {"text": np.str_("a"), "n": np.int64(3), "v": np.ones(1), "d": np.datetime64("2020-01-02", "ns")}
    assert repr(record_to_document(record)) == repr(
        Document(None, {"text": "a"}, {"n": 3, "v": [1.0], "d": date(2020, 1, 2)})
    )


def test_python_callers_are_told_the_argument_and_not_the_flag():
    with pytest.raises(InputError, match="text_columns one of: q, r"):
        record_to_document({"q": "a", "r": "b"})
