from importlib.util import find_spec
from xml.etree import ElementTree

import pytest


def test_a_file_comes_back_whole(story, phrases, rows, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("id,first,second,note\n1,wild dog,fierce wolf,x\n2,,cat,y\n3,zxqv,cat,z\n")
    answered = rows("phrases", "similarity", story.store.folder, "--pairs", path)
    assert [(row["note"], row["status"]) for row in answered] == [
        ("x", "ok"),
        ("y", "empty or faulty cell"),
        ("z", "zxqv: absent"),
    ]
    assert [row["similarity"] for row in answered] == [phrases.similarity("wild dog", "fierce wolf"), None, None]


def test_columns_are_joined_into_phrases(story, phrases, rows, cli, tmp_path):
    path = tmp_path / "p.tsv"
    path.write_text("verb\tsubject\tobject\tother\nchases\tdog\tcat\thunts\n")
    asking = "phrases", "similarity", story.store.folder, "--pairs", path
    (row,) = rows(*asking, "--columns", "subject+verb+object, subject+other+object")
    assert row["similarity"] == phrases.similarity("dog chases cat", "dog hunts cat")
    assert "give --columns" in cli(*asking).err
    assert "no column 'noun'" in cli(*asking, "--columns", "noun,verb").err
    (row,) = rows("phrases", "plausibility", story.store.folder, "--file", path)
    assert row["plausibility"] == phrases.plausibility("dog chases cat")[0].plausibility


def test_data_taken_as_a_header_is_noted(story, cli, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("wild dog,small cat\nripe pear,sweet apple\n")
    assert "--no-header" in cli("phrases", "similarity", story.store.folder, "--pairs", path).err


def test_lines_of_text_are_whole_phrases(story, rows, tmp_path):
    path = tmp_path / "p.txt"
    path.write_text("dog chases cat\nthe man, however, peels a pear\n")
    answered = rows("phrases", "plausibility", story.store.folder, "--file", path)
    assert [row["phrase"] for row in answered] == path.read_text().splitlines()


def test_commands_give_what_python_does(story, phrases, rows):
    def asked(command, *rest):
        return rows("phrases", command, story.store.folder, *rest)

    assert asked("vector", "wild dog")[0]["vector"] == pytest.approx(phrases.vector("wild dog"), abs=1e-6)
    assert (
        asked("similar", "wild dog", "--among", "phrases")[0]["item"]
        == phrases.similar("wild dog", among="phrases")[0].item
    )
    assert asked("explain", "dog", "cat")[0]["share"] == phrases.explain("dog", "cat")[0].share
    assert asked("compositionality", "-k", 5)[0]["phrase"] == phrases.compositionality(5)[0].phrase
    assert (
        asked("preferences", "peel", "object", "pear")[0]["fit"] == phrases.preferences("peel", fillers="pear")[0].fit
    )
    assert asked("derive", "dog chases cat")[0]["links"] == [[0, 1], [3, 4]]


def test_derive_needs_no_store_with_a_lexicon(cli, tmp_path):
    path = tmp_path / "l.txt"
    path.write_text("man: n\nbites: n^r s n^l\nin: n^r n n^l | s^r s n^l\n")
    assert cli("phrases", "derive", "man bites man in man", "--lexicon", path, "-o", tmp_path / "d.svg").status == 0
    assert len(ElementTree.parse(tmp_path / "d.svg").findall("{*}path")) == 2 * 5
    failed = cli("phrases", "derive", "man bites", "--lexicon", path)
    assert (failed.status, "'bites' needs n on its right" in failed.err) == (1, True)


def test_derive_reports_on_a_treebank(data, rows):
    derived = rows("phrases", "derive", "--parses", data / "treebanks" / "en_pud-ud-test.conllu.gz")
    assert len(derived) == 1000
    assert sum(row["result"] == "s" for row in derived) > 900


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's en_core_web_sm")
def test_a_parser_gives_the_syntax(story, rows):
    sentence = "The cat was chased by a dog."
    (row,) = rows("phrases", "derive", sentence, "--parser", "en_core_web_sm")
    assert row["types"] == ["n n^l", "n", "n^r s s^l n", "n^r s p^l", "p n^l", "n n^l", "n"]
    (row,) = rows(
        "phrases", "similarity", story.store.folder, sentence, "A dog chased the cat.", "--parser", "en_core_web_sm"
    )
    assert (row["syntax"], row["similarity"] > 0.85) == ("parsed", True)
