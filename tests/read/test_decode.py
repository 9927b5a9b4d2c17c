import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from firth._base._errors import InputError
from firth.read import Files
from firth.read._source import CHUNK_BYTES


def text(path, **options):
    (document,) = Files(path, **options)
    return document.fields["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("original", ["café", "É", "£5", "a × b", "“It’s” — 5 €", "BMé", "a\nZoë\nb"])
def test_short_files(write, caplog, original, encoding):
    assert text(write("a.txt", original.encode(encoding))) == original
    assert ("not UTF-8" in caplog.text) == (encoding == "cp1252")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1), st.sampled_from(["en", "zh"]))
def test_sound_utf8_is_never_taken_for_anything_else(write, original, language):
    assert text(write("a.txt", original), language=language) == original


@pytest.mark.parametrize(
    ("language", "encoding", "original"),
    [
        ("ca", "cp1252", "això"),
        ("sq", "cp1250", "një"),
        ("kk", "cp1251", "бала"),
        ("sr", "cp1251", "кућа"),
        ("pl", "cp1250", "Łódź"),
        ("ru", "cp1251", "ёж спит"),
        ("tr", "cp1254", "IŞIK"),
        ("el", "cp1253", "Αθήνα"),
        ("ja", "cp932", "日本語"),
        ("ja", "cp932", "猫"),
        ("zh", "gb18030", "绿茶"),
        ("sr", "cp1251", "Добар дан, како сте?"),
        ("ca", "cp1252", "L’estació és a prop de la plaça"),
        ("mn", "cp1251", "Сайн байна уу, таны нэр хэн бэ?"),
    ],
)
def test_the_language_picks_the_code_page(write, language, encoding, original):
    path = write("a.txt", original.encode(encoding))
    assert text(path, language=language) == text(path, encoding=encoding) == original
    assert next(Files(path).documents(language)).fields["text"] == original


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [CHUNK_BYTES - 1, 3 * CHUNK_BYTES + 7])
def test_a_late_first_accent(write, encoding, before):
    original = "a" * before + "é end"
    assert text(write("a.txt", original.encode(encoding))) == original


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("named", [None, "cp1251"])
@pytest.mark.parametrize("original", ["café", "\nplain", "上海\n" * 1000], ids=["accent", "ascii", "long"])
def test_a_byte_order_mark_decides_first(write, original, named, encoding):
    assert text(write("a.txt", f"\ufeff{original}".encode(encoding)), encoding=named) == original.strip()


@pytest.mark.parametrize(
    ("encoding", "original"),
    [("cp1252", "Ã©"), ("koi8-r", "ёж"), ("utf-16-le", "un café noir"), ("utf-16-be", "tea"), ("iso2022_jp", "猫")],
)
def test_a_named_encoding_is_obeyed_without_a_note(write, caplog, encoding, original):
    assert text(write("a.txt", original.encode(encoding)), encoding=encoding) == original
    assert not caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("ending", ["\x1a", "\r\n\x1a", "\r"])
def test_the_marks_that_old_systems_end_a_file_with(write, encoding, ending):
    assert text(write("a.txt", f"café{ending}".encode(encoding))) == "café"


def test_plain_text_declares_no_encoding(write):
    original = '<meta charset="koi8-r"> café'
    assert text(write("a.txt", original.encode("cp1252"))) == original


def test_a_long_text_with_no_ascii(write):
    original = "绿茶" * CHUNK_BYTES
    assert text(write("a.txt", original)) == original


def test_a_line_end_across_two_chunks(write):
    start = "a" * (CHUNK_BYTES - 1)
    assert text(write("a.txt", start + "\r\nb\rc")) == start + "\nb\nc"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("é\nok\n".encode() + b"caf\xe9\n", "line 3.*--encoding"),
        ("plain words".encode("utf-16-le"), "--encoding utf-16-le"),
        (b"ok\n\x81\x8d", "line 2: is not valid cp1252"),
        ("un café noir".encode("utf-16-le"), "--encoding utf-16-le"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "not text.*--kind"),
    ],
)
def test_bytes_that_cannot_be_read(write, content, message):
    with pytest.raises(InputError, match=message):
        text(write("a.txt", content))


def test_an_unknown_encoding():
    with pytest.raises(InputError, match="no encoding 'ansii'"):
        Files("a.txt", encoding="ansii")
