import gzip
import shutil

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import io, sparse

import firth
from firth import weight

GENSIM = {"word2vec": {}, "word2vec-binary": {"binary": True}, "glove": {"no_header": True}}


def kept(space):
    items = [item for item in space.items if item in space]
    return items, [space.vector(item).tolist() for item in items]


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("to", [*GENSIM, "matrix-market", "projector"])
def test_what_is_written_reads_back_exactly(space, tmp_path, to, suffix):
    path = tmp_path / f"vectors.out{suffix}"
    space.export(path, to)
    assert kept(firth.read_vectors(path)) == kept(firth.read_vectors(path, format=to)) == kept(space)
    if to in GENSIM:
        theirs = KeyedVectors.load_word2vec_format(path, **GENSIM[to])
        assert (theirs.index_to_key, theirs.vectors.tolist()) == kept(space)
    elif to == "projector":
        assert np.loadtxt(path, np.float32, delimiter="\t").tolist() == kept(space)[1]


@pytest.mark.parametrize(
    ("name", "to"),
    [("word2vec_text.txt", "word2vec"), ("word2vec_binary.bin", "word2vec-binary"), ("glove.txt", "glove")],
)
def test_real_samples_read_as_gensim_reads_them(data, name, to):
    theirs = KeyedVectors.load_word2vec_format(data / "files" / name, **GENSIM[to])
    ours = firth.read_vectors(data / "files" / name)
    assert (ours.items, ours.vectors.tolist()) == (theirs.index_to_key, theirs.vectors.tolist())
    assert [n.item for n in ours.similar("the", 5)] == [word for word, _ in theirs.most_similar("the", topn=5)]
    assert firth.read_vectors(data / "files" / name, limit=7).items == theirs.index_to_key[:7]


@pytest.mark.parametrize(
    "content",
    [
        "2 2\ncafé 1 2\n7 3 4.5\n".encode(),
        "\ufeff2 2\r\ncafé 1 2 \r\n7 3 4.5 \r\n\r\n".encode(),
        "café 1 2\n7 3 4.5".encode("utf-16"),
        "café\t1\t2\n7\t3\t45e-1\n".encode(),
        gzip.compress("café 1 2\n7 3 4.5\n".encode()),
    ],
)
def test_vectors_however_they_are_saved(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    assert kept(firth.read_vectors(tmp_path / "v.txt")) == (["café", "7"], [[1, 2], [3, 4.5]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors|empty"),
        (b"3 2\na 1 2\nb 3 4\n", "3"),
        (b"a 1 2\nb 3\n", "line 2"),
        (b"a 1 2\nb 3 x\n", "line 2"),
        (b"a 1 2\nb 3 nan\n", "'b'|line 2"),
        (b"2 2\na " + np.float32([1, 2]).tobytes() + b"\nb \0\0", "cut short|ends"),
        (b"999999999999 300\na 1\n", "line 2|limit|too"),
    ],
)
def test_bad_vectors(tmp_path, content, message):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(firth.InputError, match=message):
        firth.read_vectors(tmp_path / "v.txt")


def test_labels_that_differ_by_a_mark_stay_apart(tmp_path):
    path = tmp_path / "v.txt"
    path.write_text("3 2\n\ufeffthe 1 0\nthe 0 1\n\ufeff 1 1\n", "utf-8")
    space = firth.read_vectors(path)
    assert (space.items, space.vector("the").tolist()) == (["\ufeffthe", "the", "\ufeff"], [0, 1])


def test_a_sparse_space_goes_out_and_comes_back_with_its_labels(corpus, tmp_path):
    counts = corpus.count(firth.contexts.Window(2))
    space = counts.fit(weight.PPMI())
    with pytest.raises(firth.InputError, match="matrix-market"):
        space.export(tmp_path / "m.txt")
    space.export(tmp_path / "m.mtx", "matrix-market")
    assert io.mmread(tmp_path / "m.mtx").toarray() == pytest.approx(np.array(kept(space)[1]))
    back = firth.read_counts(tmp_path / "m.mtx")
    assert (back.rows, back.columns) == (kept(space)[0], counts.columns)


@pytest.mark.parametrize(
    "text",
    [
        "word\tcontext\tcount\ncat\tpurr\t2\ndog\tbark\t1500\ncat\tbark\t1\ncat\tpurr\t1\n",
        "cat,purr,3\ncat,bark,1\ndog,bark,1500\n",
        "\ufeffWord;Context;Count\r\n\r\ncat;purr;3,0\r\ncat;bark;1\r\ndog;bark;1.500\r\n",
        "cat purr 3\ncat bark 1\ndog bark 1500\n",
    ],
)
def test_counts_however_they_are_saved(tmp_path, text):
    (tmp_path / "c.csv").write_bytes(text.encode())
    counts = firth.read_counts(tmp_path / "c.csv")
    cells = {(counts.rows[i], counts.columns[j]): value for (i, j), value in counts.matrix.todok().items()}
    assert cells == {("cat", "purr"): 3, ("cat", "bark"): 1, ("dog", "bark"): 1500}


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        (np.array([[1, -1]]), {}, "from 0"),
        (np.zeros((2, 2)), {}, "all zero"),
        (sparse.eye_array(2), {"rows": ["a"]}, "2 rows"),
        (sparse.eye_array(2), {"columns": ["a", "a"]}, "same label"),
        ([[1]], {}, "not list"),
    ],
)
def test_bad_counts(matrix, options, message):
    with pytest.raises(firth.InputError, match=message):
        firth.read_counts(matrix, **options)


def test_outside_spaces_live_in_a_store(cli, rows, store, tmp_path):
    copy = shutil.copytree(store, tmp_path / "copy.firth")
    assert cli("export", copy, "-o", tmp_path / "v.bin", "--to", "word2vec-binary").status == 0
    assert cli("import", copy, "theirs", tmp_path / "v.bin").status == 0
    ours, theirs = (rows("similar", copy, "Violin", "--space", name) for name in ("words", "theirs"))
    assert [row["item"] for row in theirs] == [row["item"] for row in ours]
    assert "without their contexts" in cli("explain", copy, "cat", "dog", "--space", "theirs").err
    (tmp_path / "c.tsv").write_text("cat\tpurr\t3\ncat\teat\t4\ndog\teat\t1\n")
    assert cli("space", copy, "own", "--counts", tmp_path / "c.tsv", "--weight", "none", "--reduce", "none").status == 0
    assert rows("similarity", copy, "cat", "dog", "--space", "own")[0]["similarity"] == pytest.approx(0.8)
    (tmp_path / "more.txt").write_text("A cat.")
    for command in (["add", copy, tmp_path / "more.txt"], ["spaces", copy, "--refresh"], ["check", copy]):
        assert cli(*command).status == 0
    assert rows("similar", copy, "Violin", "--space", "theirs") == theirs


def test_counts_go_by_their_header_and_by_what_a_reader_sees(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("Count,Context,Word\n1,caf\u00e9,dog\n2,cafe\u0301,dog\n", "utf-8")
    counts = firth.read_counts(path)
    assert (list(counts.rows), list(counts.columns), counts.matrix.toarray().tolist()) == (["dog"], ["café"], [[3]])


@pytest.mark.parametrize("count", ["", "NaN", "#REF!", "about 3"])
def test_a_bad_first_count_is_named(tmp_path, count):
    path = tmp_path / "counts.csv"
    path.write_text(f"word,context,count\ndog,barks,{count}\ncat,purrs,2\n")
    with pytest.raises(firth.InputError, match=r"line 2: has .* where a count should be"):
        firth.read_counts(path)


def test_the_suffix_picks_the_format_and_exports_keep_their_own_labels(corpus, space, tmp_path):
    other = corpus.count(targets=["cat", "dog"]).fit(firth.reduce.SVD(2))
    space.export(tmp_path / "same.bin")
    space.export(tmp_path / "same.mtx")
    other.export(tmp_path / "same.tsv")
    items = [item for item in space if item in space]
    assert KeyedVectors.load_word2vec_format(tmp_path / "same.bin", binary=True).index_to_key == items
    assert io.mmread(tmp_path / "same.mtx").shape == (len(items), space.dimensions)
    assert firth.read_vectors(tmp_path / "same.mtx").items == items
    assert firth.read_vectors(tmp_path / "same.tsv").items == other.items


def test_a_wide_matrix_is_not_read_as_triples(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("word,eat,bark\ncat,2,1\ndog,4,5\n")
    with pytest.raises(firth.InputError, match="a column for each context"):
        firth.read_counts(path)
