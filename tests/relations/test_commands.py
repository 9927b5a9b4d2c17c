import shutil

import pytest


@pytest.mark.parametrize(
    "table",
    ["n,first,second\n1,mason:stone,potter:clay\n2,,a:b\n", "a\tb\tc\td\nmason\tstone\tpotter\tclay\n\tb\tc\td\n"],
)
def test_a_file_of_pairs_comes_back_whole(rows, relations, world_store, tmp_path, table):
    (tmp_path / "pairs.csv").write_text(table)
    good, bad = rows("relations", "similarity", world_store, "--pairs", tmp_path / "pairs.csv")
    assert good["similarity"] == pytest.approx(relations.similarity("mason:stone", "potter:clay"))
    assert (bad["similarity"], bad["status"], len(bad)) == (None, "empty or faulty cell", len(good))


@pytest.mark.parametrize("header", ["id,one,two,three,four", "n,a,b,c,d", ",word1,word2,word3,word4"])
def test_ids_are_not_members(rows, relations, world_store, tmp_path, header):
    (tmp_path / "pairs.csv").write_text(f"{header}\n1,mason,stone,potter,clay\n2,dog,bark,owl,hoot\n")
    found = rows("relations", "similarity", world_store, "--pairs", tmp_path / "pairs.csv")[0]
    assert found["similarity"] == pytest.approx(relations.similarity("mason:stone", "potter:clay"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("answer,stem,a,b\nRome:Italy,dog:bark,rome:italy,owl:hoot", "Accuracy 0.000: 1 of 1"),
        ("stem,a,b,answer\ndog:bark,rome:italy,owl:hoot,Owl : Hoot", "Accuracy 1.000: 1 of 1"),
        ("stem,a,b,answer\ndog:bark,rome:italy,owl:hoot,owl:hot", "none of the choices"),
    ],
)
def test_the_answer_column(cli, world_store, tmp_path, table, message):
    (tmp_path / "q.csv").write_text(table)
    assert message in cli("relations", "choose", world_store, "--questions", tmp_path / "q.csv").err


def test_a_first_pair_is_not_lost_as_a_header(cli, world_store, tmp_path):
    (tmp_path / "pairs.csv").write_text("mason:stone,potter:clay\ndog:bark,owl:hoot\n")
    assert "--no-header" in cli("relations", "similarity", world_store, "--pairs", tmp_path / "pairs.csv").err


def test_questions_that_are_made_can_be_answered(cli, world, world_store, tmp_path):
    (tmp_path / "pairs.csv").write_text("\n".join(["pair", *(pair for pairs in world.values() for pair in pairs)]))
    cli("relations", "questions", world_store, "--pairs", tmp_path / "pairs.csv", "-k", 5, "-o", tmp_path / "q.xlsx")
    assert "Accuracy 1.000: 5 of 5" in cli("relations", "choose", world_store, "--questions", tmp_path / "q.xlsx").err
    (tmp_path / "q.csv").write_text("stem,a,b,answer\ndog:bark,rome:italy,owl:hoot,B\nzebra:gnu,a:b,c:d,1\n")
    assert "Accuracy 0.750: 1 of 2" in cli("relations", "choose", world_store, "--questions", tmp_path / "q.csv").err


def test_training_and_classifying(cli, rows, world, world_store, tmp_path):
    store = shutil.copytree(world_store, tmp_path / "copy")
    lines = [f"{pair.replace(':', ',')},{name}" for name, pairs in world.items() for pair in pairs[1:]]
    (tmp_path / "examples.csv").write_text("\n".join(["modifier,head,kind", *lines]))
    assert (
        "4 labels, from a file of 28 examples"
        in cli("relations", "train", store, "mine", tmp_path / "examples.csv").err
    )
    assert rows("relations", "classify", store, "mine", "dog:bark")[0]["label"] == "sound"
    assert all(
        r["kind"] == r["label"]
        for r in rows("relations", "classify", store, "mine", "--pairs", tmp_path / "examples.csv")
    )
    assert [row["name"] for row in rows("models", store)] == ["mine"]
    assert rows("models", store, "--delete", "mine") == []


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["patterns", "mason:stone"], "X works with Y"),
        (["explain", "mason:stone", "potter:clay"], "offset"),
        (["choose", "dog:bark", "rome:italy", "owl:hoot"], "---\ndog:bark  owl:hoot"),
        (["paraphrases", "X causes Y"], "Y is caused by X"),
        (["search", "X", "causes", "cancer", "--paraphrases", 2], "tobacco"),
        (["cluster", "--mine", 30], "typicality"),
        (["cluster", "--patterns", "auto"], "X leads to Y"),
        (["taxonomy", "causes"], "famine"),
        (["map", "mason, stone", "clay,potter"], "mason   potter"),
        (["map", "mason، stone", "clay،potter"], "mason   potter"),
    ],
)
def test_each_command_draws_its_answer(cli, world_store, arguments, expected):
    assert expected in cli("relations", arguments[0], world_store, *arguments[1:]).out


def test_skos_by_the_files_name(cli, world_store, tmp_path):
    cli("relations", "taxonomy", world_store, "causes", "-o", tmp_path / "causes.ttl")
    assert "<urn:firth:term:flu> skos:broader <urn:firth:term:virus> ." in (tmp_path / "causes.ttl").read_text()
