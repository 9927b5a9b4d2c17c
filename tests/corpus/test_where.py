from datetime import date, datetime

import pytest

import firth
from firth.contexts import Window

RECORDS = [
    {"id": "a", "year": 900, "date": date(1914, 7, 28), "Paper": "The Times", "tags": ["war", "news"], "ok": True},
    {"id": "b", "year": 1900, "date": date(1918, 11, 11), "Paper": "War and Peace", "code": "007", "ok": False},
    {"id": "c", "year": 1950.5, "date": datetime(1918, 11, 11, 11), "code": "7"},
]


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return firth.Corpus.build(tmp_path_factory.mktemp("where"), [r | {"text": "x"} for r in RECORDS], space=False)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("year>=1900", "bc"),
        (" YEAR < 1900 ", "a"),
        ("year=900..1900", "ab"),
        ("year == 900|1950.5", "ac"),
        (["year>900", "year<1950"], "b"),
        ("year>900 AND paper=War and Peace", "b"),
        ("paper='the times'", "a"),
        ('paper="The Times"|"War and Peace"', "ab"),
        ("paper='The Times' | war and peace and year>1000", "b"),
        ('paper="The Times|War and Peace"', ""),
        ('paper="x and year=900"', ""),
        ('paper!="x and y=2" and year<1000', "a"),
        ('paper="War and Peace" and code="007"', "b"),
        ("paper!=The Times", "bc"),
        ("paper=", "c"),
        ("date=1918", "bc"),
        ("date<=1914", "a"),
        ("date>1914-07", "bc"),
        ("date=0000..1914", "a"),
        ("date=11 November 1918", "bc"),
        ("date>1918-11-11 10:00", "c"),
        ("tags=war", "a"),
        ("ok=false", "b"),
        ("code=007", "b"),
        ("id=a|c", "ac"),
        ("year=1", ""),
    ],
)
def test_conditions(papers, where, expected):
    assert "".join(line.id for line in papers.concordance("x", where=where)) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("yaer>1", "columns are: .*year"),
        ("year", "Write a condition"),
        ("year>soon", "cannot be compared"),
        ("year=nan", "cannot be compared"),
        ("date<01/02/1915", "cannot be compared"),
        ("year=>1900", "Cannot read"),
        ("paper=a or year=900", "Cannot read"),
    ],
)
def test_mistakes(papers, where, message):
    with pytest.raises(firth.InputError, match=message):
        papers.info(where=where)


def test_a_sub_corpus_equals_a_store_of_its_own(corpus, records, build):
    part = corpus.count(Window(2), where="topic=music")
    whole = build([record for record in records if record["topic"] == "music"]).count(Window(2))
    assert part.rows == whole.rows
    assert (part.matrix != whole.matrix).nnz == 0
    space = part.fit(firth.weight.PPMI())
    assert (space.status("cat"), space.status("yeti")) == ("outside the sub-corpus", "absent")
    assert space.recipe.where == ("topic=music",)


def test_an_empty_selection_cannot_be_counted(corpus):
    with pytest.raises(firth.InputError, match="no words to count where year=1"):
        corpus.count(Window(2), where="year=1")


def test_or_between_quoted_values_is_refused(papers):
    with pytest.raises(firth.InputError, match=r"a\|b for either"):
        papers.info(where='paper="The Times" or paper="War and Peace"')
