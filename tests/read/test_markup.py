import io
import sys
import zipfile
from datetime import date

import pytest

from firth._base._errors import InputError, MissingExtraError
from firth.read import Files

docx = pytest.importorskip("docx")


def only(path):
    (document,) = Files(path)
    return document


def tei(body, prologue=""):
    header = "<teiHeader><fileDesc><titleStmt><title>Name</title></titleStmt></fileDesc></teiHeader>"
    return f'{prologue}<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'


def test_markdown(write):
    document = only(
        write(
            "a.md",
            "---\ndate: 2020-01-02\ntags:\n  - a\n  - b\n---\n# The *café*\n\n"
            "See [the menu](http://x.org/menu) &amp; ![a cup](cup.png).[^1] <!-- hidden -->\n\n"
            "| x | y |\n|---|---|\n| `z` | <b>w</b> |\n\n[^1]: Note.\n\n[unused]: http://x.org/other\n",
        )
    )
    assert document.fields == {
        "title": "The café",
        "text": "See the menu & a cup.\n\nx\n\ny\n\nz\n\nw\n\nNote.",
    }
    assert document.metadata == {"date": date(2020, 1, 2), "tags": ["a", "b"]}


@pytest.mark.parametrize(
    ("entries", "metadata"),
    [
        ('tags: ["a, b", c]', {"tags": ["a, b", "c"]}),
        ("country: no\nagent: 007\nlength: 1:30", {"country": "no", "agent": "007", "length": "1:30"}),
        ('n: 12\nx: 1.5\ncode: "12"\ndraft: False', {"n": 12, "x": 1.5, "code": "12", "draft": False}),
        ("Day: '25 March 1901'", {"day": date(1901, 3, 25)}),
        ("a:\nb: null\nc: []\nd: {{date}}\ne: 'null'", {"e": "null"}),
        ("# A comment\nby: Zoë  # Another", {"by": "Zoë"}),
        ("about: >-\n  two\n  lines\nby: 'O''Neil'", {"about": "two lines", "by": "O'Neil"}),
        ("by:\n\tname:\tZoë\t", {"by.name": "Zoë"}),
        ("by:\n- name: A\n- name: B", {"by.name": ["A", "B"]}),
        ("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}", {"a.x": 1, "a.y": 2, "b.x": 1, "b.y": 3}),
        ("about: Cats: it's a life\nby: @zoe\nn: 1", {"about": "Cats: it's a life", "by": "@zoe", "n": 1}),
        ("a: !!python/name:os.getcwd text", {"a": "text"}),
    ],
)
def test_front_matter(write, entries, metadata):
    document = only(write("a.md", f"---\n{entries}\n---\nWords."))
    assert document.fields == {"text": "Words."}
    # Types matter too, and False == 0.
    assert repr(document.metadata) == repr(metadata)


def test_a_title_in_front_matter_is_text_as_typed(write):
    assert only(write("a.md", "---\ntitle: 1.10\n---\nWords.")).fields == {"title": "1.10", "text": "Words."}


def test_a_rule_at_the_top_is_not_front_matter(write):
    assert only(write("a.md", "---\n\nNote: one\n\n---\ntwo")).fields == {"text": "Note: one\n\ntwo"}


GROWING_ALIASES = "".join(f"\ne{n + 1}: &e{n + 1} [{f'*e{n},' * 10}]" for n in range(9))


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("n: 1\ntitle: 'Cats", "line 3: has front matter that is not valid YAML.*quote"),
        ("title:Cats", "line 2.*no space after a colon"),
        (f"e0: &e0 ha{GROWING_ALIASES}", "over 100,000 values"),
        ("a: &a [*a]", "over 100,000 values"),
        ("a: " + "[" * 1000 + "]" * 1000, "nested too deep"),
    ],
    ids=["quote", "space", "aliases", "circle", "depth"],
)
def test_front_matter_that_is_refused(write, entries, message):
    with pytest.raises(InputError, match=message):
        only(write("a.md", f"---\n{entries}\n---\nWords."))


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ("ISO-8859-1", "cp1252", "“café”"),
        ("UTF-8", "cp1252", "café"),
        ("UTF-16", "utf-8", "café"),
        ("unheard-of", "cp1252", "café"),
        ("ISO-8859-2", "iso8859-2", "śpi"),
        ("ISO-8859-15", "iso8859-15", "5 €"),
        ("EUC-JP", "euc-jp", "日本語"),
        ("Big5", "big5", "綠茶"),
    ],
)
def test_xml_in_the_encoding_that_it_declares_or_another(write, declared, encoding, words):
    content = tei(f"<p>{words}</p>", f'<?xml version="1.0" encoding="{declared}"?>')
    assert only(write("a.xml", content.encode(encoding))).fields["text"] == words


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r"])
def test_html_keeps_the_main_text_whatever_it_declares(write, encoding):
    page = (
        '<html><head><meta charset="koi8-r"><title>Ёж</title></head><body><nav><a href="/">Home</a></nav>'
        "<article><p>The hedgehog\nsleeps all day, or <b>спит</b>.</p><script>run()</script>"
        "<p>It wakes at dusk and looks for beetles.</p></article></body></html>"
    )
    assert only(write("a.html", page.encode(encoding))).fields == {
        "title": "Ёж",
        "text": "The hedgehog sleeps all day, or спит.\n\nIt wakes at dusk and looks for beetles.",
    }


def test_html_nested_past_the_parsers_limit_is_not_cut_silently(write):
    with pytest.raises(InputError, match="too deep"):
        only(write("a.html", "<p>start</p>" + "<div>" * 5000 + "end"))


def test_tei_reading_text(write):
    body = (
        "<p>A <choice><sic>smal</sic><corr>small</corr></choice> <del>old</del> coun\n<lb break='no'/>try"
        "<note>A note.</note> <hi>t</hi>own<fw>12</fw>&mdash;<!-- no -->dull.</p>"
        "<lg><l>one</l><l>two</l></lg><table><row><cell>x</cell><cell><w>y</w><w>z</w></cell></row></table>"
    )
    document = only(write("a.xml", tei(body)))
    assert document.fields == {"text": "A small country town—dull.\n\nA note.\n\none\ntwo\n\nx\n\ny z"}
    assert document.metadata == {"title": "Name"}


def test_xml_never_reads_another_file(write):
    other = write("other.txt", "elsewhere")
    prologue = f'<!DOCTYPE TEI [<!ENTITY inner "mine"><!ENTITY out SYSTEM "{other.as_uri()}">]>'
    assert only(write("a.xml", tei("<p>&inner;</p>", prologue))).fields["text"] == "mine"
    with pytest.raises(InputError, match="'out'"):
        only(write("a.xml", tei("<p>&out;</p>", prologue)))


GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tei("<p>&e9;</p>", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{GROWING}]>'), "not XML that can be read"),
        (tei("<div>" * 300 + "</div>" * 300), "depth"),
        (tei("\n<p>open"), "line 2"),
        ("<rss><item>news</item></rss>", "root is <rss>"),
    ],
    ids=["entities", "depth", "unclosed", "other"],
)
def test_xml_that_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        only(write("a.xml", content))


def test_docx_tables_changes_and_footnotes(write, zipped):
    document = docx.Document()
    document.add_paragraph("Name", style="Title")
    document.add_paragraph("MARK")
    document.add_table(1, 2).rows[0].cells[1].text = "cell"
    buffer = io.BytesIO()
    document.save(buffer)
    with zipfile.ZipFile(buffer) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    office = b"http://schemas.openxmlformats.org/"
    parts["word/document.xml"] = parts["word/document.xml"].replace(
        b"<w:r><w:t>MARK</w:t></w:r>",
        b"<w:ins><w:r><w:t>new</w:t></w:r></w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>",
    )
    parts["word/footnotes.xml"] = (
        b'<w:footnotes xmlns:w="%swordprocessingml/2006/main">'
        b"<w:footnote><w:p><w:r><w:t>note</w:t></w:r></w:p></w:footnote></w:footnotes>" % office
    )
    parts["word/_rels/document.xml.rels"] = parts["word/_rels/document.xml.rels"].replace(
        b"</Relationships>",
        b'<Relationship Id="n" Type="%sofficeDocument/2006/relationships/footnotes" '
        b'Target="footnotes.xml"/></Relationships>' % office,
    )
    assert only(write("a.docx", zipped(parts))).fields == {"title": "Name", "text": "new\n\ncell\n\nnote"}


def test_pdf_paragraphs_and_broken_words(data):
    text = only(data / "files" / "paper_page_latex.pdf").fields["text"]
    assert "multi-agent approach?\n\nOur insight" in text
    assert "reasons confirming its" in text


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.xlsx", "a.zip"])
def test_a_file_that_is_not_what_its_name_says(write, name):
    with pytest.raises(InputError, match=f"{name}: is .*not a"):
        only(write(name, "plain words"))


def test_a_missing_extra_names_its_install_command(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match="formats"):
        only(write("a.pdf", "%PDF"))
