import gzip

import conllu
import pytest

from firth._base._errors import InputError
from firth.read import Files, _conllu
from firth.text._document import Annotation

SAMPLE = """\
# newdoc id = 007
1-2 Im _ _ _ _ _ _ _ _
1 In in ADP _ _ 3 case _ _
2 dem der DET _ _ 3 det _ _
3 Haus Haus NOUN _ _ 0 root _ Sense=house.1|SpaceAfter=No
3.1 ist sein AUX _ _ _ _ 3:cop _
4 . _ PUNCT _ _ 3 punct _ _

# newpar
1 Ja ja INTJ _ _ 2 dep _ _
2 # # SYM _ _ 0 root _ _

# newdoc
1 Nein _ _ _ _ _ _ _ _"""


def tabbed(text):
    return "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in text.split("\n"))


def test_a_worked_example(write):
    first, second = Files(write("a.conllu", tabbed(SAMPLE)))
    assert (first.id, first.fields) == ("007", {"text": "Im Haus.\n\nJa #"})
    assert first.annotations["text"] == Annotation(
        forms=["In", "dem", "Haus", ".", "Ja", "#"],
        spans=[(0, 2), (0, 2), (3, 7), (7, 8), (10, 12), (13, 14)],
        sentences=[0, 4],
        paragraphs=[0, 4],
        layers={
            "lemma": ["in", "der", "Haus", "", "ja", "#"],
            "pos": ["ADP", "DET", "NOUN", "PUNCT", "INTJ", "SYM"],
            "dep": ["case", "det", "root", "punct", "dep", "root"],
            "sense": ["", "", "house.1", "", "", ""],
        },
        heads=[2, 2, -1, 2, 5, -1],
    )
    assert (second.id, second.annotations["text"]) == ("a.conllu:2", Annotation(["Nein"], [(0, 4)], [0], [0]))


def test_a_repeated_newdoc_id_replaces_nothing(write, tmp_path):
    for name in ("de.conllu", "en.conllu"):
        write(name, tabbed("# newdoc id = d\n1 a _ _ _ _ _ _ _ _\n\n") * 2)
    assert [d.id for d in Files(tmp_path)] == ["d", "de.conllu:d", "en.conllu:d", "en.conllu:d~2"]


def test_a_file_without_newdoc_is_cut(write, monkeypatch):
    monkeypatch.setattr(_conllu, "MAX_UNMARKED_TOKENS", 2)
    documents = Files(write("a.conllu", tabbed("1 a _ _ _ _ _ _ _ _\n\n") * 3))
    assert [(d.id, d.fields["text"]) for d in documents] == [("a.conllu", "a a"), ("a.conllu:2", "a")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 a _ _", "line 1.*this has 4"),
        ("1 a _ _ _ _ _ _ _ _\n1 b _ _ _ _ _ _ _ _", "line 2.*blank line"),
        ("1 a _ _ _ _ 5 _ _ _", "line 1.*HEAD"),
        ("1-2 ab _ _ _ _ _ _ _ _\n1 a _ _ _ _ _ _ _ _", "ends before"),
    ],
)
def test_broken_files(write, content, message):
    with pytest.raises(InputError, match=message):
        list(Files(write("a.conllu", tabbed(content))))


@pytest.mark.parametrize("name", ["de_pud-ud-test", "en_ewt-ud-dev", "zh_pud-ud-test"])
def test_treebanks_agree_with_the_conllu_library(data, name):
    path = data / "treebanks" / f"{name}.conllu.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        sentences = conllu.parse_incr(file)
        for document in Files(path):
            ours = document.annotations["text"]
            for start, stop in zip(ours.sentences, [*ours.sentences[1:], len(ours.forms)], strict=True):
                sentence = next(sentences)
                words = [word for word in sentence if isinstance(word["id"], int)]
                assert ours.forms[start:stop] == [word["form"] for word in words]
                assert ours.layers["dep"][start:stop] == [word["deprel"] for word in words]
                assert ours.heads[start:stop] == [start + w["head"] - 1 if w["head"] else -1 for w in words]
                text = document.fields["text"][ours.spans[start][0] : ours.spans[stop - 1][1]]
                assert text.split() == sentence.metadata["text"].split()
        assert next(sentences, None) is None


def test_misc_is_read_by_whole_attributes(tmp_path):
    sample = "1 in _ _ _ _ _ _ _ CorrectSpaceAfter=No\n2 to _ _ _ _ _ _ _ _\n3 List _ _ _ _ _ _ _ NewPar=Yes\n"
    path = tmp_path / "a.conllu"
    path.write_text(tabbed(sample))
    (document,) = Files(path)
    assert (document.fields["text"], document.annotations["text"].paragraphs) == ("in to List", [0, 2])
