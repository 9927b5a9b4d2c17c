import bz2
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import tracemalloc
from contextlib import nullcontext
from datetime import date

import pytest
from xopen import xopen

from firth._base._errors import InputError
from firth._base._report import showing
from firth.read import Files, _source


def texts(*inputs, **options):
    return [(document.id, document.fields["text"]) for document in Files(inputs, **options)]


def test_folder_is_sorted_and_leaves_out_litter_and_stores(write, tmp_path):
    for name in ["b.txt", "a/z.TXT", ".hidden.txt", ".git/x.txt", "~$b.docx", "Thumbs.db", "s/firth.lock"]:
        write(name, name)
    write("s/inside.txt", "x")
    files = Files(tmp_path)
    assert [document.id for document in files] == ["a/z.TXT", "b.txt"]
    assert files.skipped == []


def test_made_up_ids_never_collide(write, tmp_path):
    write("1901/a.txt", "one")
    write("1901/b.txt", "two")
    write("1901/b.txt.gz", gzip.compress(b"three"))
    write("1902/a.txt", "four")
    assert texts(tmp_path / "1901", tmp_path / "1902") == [
        ("1901/a.txt", "one"),
        ("b.txt", "two"),
        ("b.txt.gz", "three"),
        ("1902/a.txt", "four"),
    ]


def test_a_file_reached_twice_is_read_once(write, tmp_path):
    path = write("a.txt", "one")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert texts(path, tmp_path, str(path)) == [("a.txt", "one")]


def test_patterns_and_names_that_look_like_them(write, tmp_path):
    write("x/a.txt", "one")
    write("x/b.md", "two")
    assert texts(tmp_path / "**" / "*.txt") == [("x/a.txt", "one")]
    assert texts(write("[draft].txt", "three")) == [("[draft].txt", "three")]
    with pytest.raises(InputError, match="no file matches"):
        texts(tmp_path / "*.pdf")
    with pytest.raises(InputError, match="no such file"):
        texts(tmp_path / "absent.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_unicode_gives_a_sound_id(write, tmp_path):
    write(os.fsdecode(b"caf\xe9.txt"), "one")
    assert texts(tmp_path) == [("caf\\xe9.txt", "one")]


def test_splitting(write):
    path = write("a.txt", "one\r\ntwo\r\n \r\n\r\nthree\r\n")
    assert texts(path, split="paragraph") == [("a.txt:1", "one\ntwo"), ("a.txt:2", "three")]
    assert texts(path, split="line") == [("a.txt:1", "one"), ("a.txt:2", "two"), ("a.txt:5", "three")]


def test_a_long_line_is_read_whole(write):
    line = " ".join(["word"] * 100_000)
    assert texts(write("a.txt", line), split="line") == [("a.txt:1", line)]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files(tmp_path, suffix):
    with xopen(tmp_path / f"a.csv.{suffix}", "wb", threads=0) as file:
        file.write("text\nŁódź\n".encode())
    assert texts(tmp_path) == [("a.csv:1", "Łódź")]


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_truncated_compressed_file_is_an_error(write, library):
    suffix = {gzip: "gz", bz2: "bz2", lzma: "xz"}[library]
    with pytest.raises(InputError, match="cannot be read"):
        texts(write(f"a.txt.{suffix}", library.compress(b"some words " * 50)[:-12]))


def test_standard_input(monkeypatch):
    def piped(content, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return texts("-", **options)

    assert piped(b"red fox") == [("stdin", "red fox")]
    assert piped(gzip.compress(b"text\nred fox\n"), kind="csv") == [("stdin:1", "red fox")]
    with pytest.raises(InputError, match="--kind"):
        piped(b'{"text": "red fox"}\n')


def test_faults_in_a_folder_are_reported_and_the_rest_is_read(write, tmp_path, caplog):
    write("a.jsonl", '{"text": "fine"}\n' * 60 + '{"text": \n')
    write("b.png", b"\x89PNG")
    write("c.txt", "last")
    files = Files(tmp_path)
    assert len(list(files)) == 61
    (broken, why), (unknown, _) = files.skipped
    assert broken.endswith("a.jsonl")
    assert "line 61" in why
    assert "Kept 60 documents" in why
    assert unknown in caplog.text
    for files in (Files(tmp_path, strict=True), Files(tmp_path / "a.jsonl")):
        with pytest.raises(InputError, match=r"a\.jsonl, line 61"):
            list(files)


def test_a_folder_with_nothing_readable_is_an_error(write, tmp_path):
    write("wiki_00", "words")
    with pytest.raises(InputError, match=r"None of the files.*--kind"):
        texts(tmp_path)
    assert texts(tmp_path, kind="txt") == [("wiki_00", "words")]


def test_archives(write, zipped):
    members = {
        "b/two.txt.gz": gzip.compress(b"two"),
        "a.txt": "one",
        "__MACOSX/._a.txt": "litter",
        "bad.json": "{",
        "in.zip": zipped({"é.csv": "text\nthree"}),
        "s/firth.json": "{}",
    }
    files = Files(write("all.zip", zipped(members)))
    assert [d.id for d in files] == ["all.zip/a.txt", "all.zip/b/two.txt", "all.zip/in.zip/é.csv:1"]
    assert [name.rpartition("/")[2] for name, _ in files.skipped] == ["bad.json"]


def test_an_archive_from_macos_keeps_its_accents(write, zipped):
    # zipfile would flag a UTF-8 name as such, which macOS does not.
    archive = zipped({"cafXX.txt": "one"}).replace(b"XX", "é".encode())
    assert texts(write("all.zip", archive)) == [("all.zip/café.txt", "one")]


def test_limits(write, zipped, monkeypatch):
    nested = zipped({"a.txt": "one"})
    for _ in range(4):
        nested = zipped({"a.zip": nested})
    with pytest.raises(InputError, match="nested over 4"):
        texts(write("deep.zip", nested))
    monkeypatch.setattr(_source, "FREE_EXPANSION_BYTES", 1000)
    dull = b"a" * 2_000_000
    for path in (write("a.zip", zipped({"a.txt": dull})), write("a.txt.bz2", bz2.compress(dull))):
        with pytest.raises(InputError, match="500 times"):
            texts(path)
    monkeypatch.setattr(_source, "MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(InputError, match="--split"):
        texts(write("long.txt", "line\n" * 1000))


def test_metadata_is_joined_by_any_spelling_of_the_name(write, tmp_path, caplog):
    for name in ["a.txt", "sub/Cafe\u0301.txt", "007.txt", "lonely.txt"]:
        write(name, "words")
    sheet = write(
        "dates.csv",
        "Date;Scan\n25/03/1901;A.TXT\n01/02/1902;sub\\Café.txt\n03/04/1903;007\n05/06/1904;gone.txt\n",
    )
    assert {d.id: d.metadata.get("date") for d in Files(tmp_path, metadata=sheet)} == {
        "a.txt": date(1901, 3, 25),
        "sub/Cafe\u0301.txt": date(1902, 2, 1),
        "007.txt": date(1903, 4, 3),
        "lonely.txt": None,
    }
    assert "no row for 1 file" in caplog.text
    assert "no file for 1 row: gone.txt" in caplog.text


def test_metadata_is_joined_by_id(write):
    records = write("a.jsonl", '{"id": "x", "text": "one"}\n{"id": "y", "text": "two"}\n')
    sheet = write("m.csv", "id,year\ny,1902\nx,1901\n")
    assert [d.metadata for d in Files(records, metadata=sheet)] == [{"year": 1901}, {"year": 1902}]


@pytest.mark.parametrize(
    ("rows", "message"), [("a.txt,1\na.txt,2", "row 3.*different row"), ("b.txt,1", "names an input file")]
)
def test_metadata_that_cannot_be_joined(write, rows, message):
    with pytest.raises(InputError, match=message):
        texts(write("a.txt", "one"), metadata=write("m.csv", f"file,n\n{rows}\n"))


def test_progress_adds_up_to_the_size_on_disk(write, tmp_path, zipped):
    paths = [
        write("a.csv", "text\n" + "word\n" * 99),
        write("b.zip", zipped({"a.txt": "x"})),
        write("c.x", "?"),
    ]
    totals = []
    amounts = []

    def show_stage(description, total):
        totals.append(total)
        return nullcontext(amounts.append)

    with showing(show_stage):
        texts(tmp_path)
    assert totals == [sum(amounts)] == [sum(path.stat().st_size for path in paths)]


@pytest.mark.parametrize(
    ("name", "start", "record", "end"),
    [
        ("a.txt", "", "WORDS\n", ""),
        ("a.jsonl", "", '{"text": "WORDS"}\n', ""),
        ("a.json", "[", '{"text": "WORDS"},', '{"text": ""}]'),
        ("a.jsonl", "[", '{"text": "WORDS"},', '{"text": ""}]'),
        ("a.csv", "text,n\n", "WORDS,1\n", ""),
        ("a.conllu", "", "# newdoc\n1\tWORDS" + "\t_" * 8 + "\n\n", ""),
    ],
)
def test_memory_does_not_follow_file_size(write, name, start, record, end):
    path = write(name, start + record.replace("WORDS", "word " * 2000) * 2000 + end)
    tracemalloc.start()
    count = sum(1 for _ in Files(path, split="line"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count >= 2000
    assert peak < path.stat().st_size / 3


def test_importing_loads_no_heavy_library():
    script = "import sys, firth.read; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {
        "chardet",
        "docx",
        "lxml",
        "markdown_it",
        "pypdfium2",
        "python_calamine",
        "trafilatura",
        "w3lib",
        "yaml",
    }
    assert heavy.isdisjoint(loaded.stdout.split())


def test_real_files_hold_their_phrases(data):
    pytest.importorskip("trafilatura")
    for entry in json.loads((data / "files" / "expected.json").read_text(encoding="utf-8")):
        path = data / "files" / entry["file"]
        if entry["needs_ocr"]:
            with pytest.raises(InputError, match="OCR"):
                list(Files(path))
        elif path.suffix != ".bin":
            files = Files(path, text_columns="Name" if path.suffix == ".xlsx" else ())
            text = " ".join(field for document in files for field in document.fields.values())
            assert entry["phrase"] in text
            assert "Distant Reading" not in text
            assert path.name != "paper_with_table.docx" or "49e168b7-d2ae-407f-a055-2167576f39a1" in text
