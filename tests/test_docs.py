import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]}


def test_every_command_and_option_is_documented():
    docs = "".join(text for path, text in PAGES.items() if path.parent.name != "reference")
    lines = (ROOT / "tests" / "surface.txt").read_text().splitlines()
    wanted = (line.split()[-1] if " -" in line else f"`{line[6:]}" for line in lines if line.startswith("firth "))
    assert [word for word in wanted if word not in docs] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w/.-]*)#?([\w-]*)\)", PAGES[page]):
        if file.endswith(".png"):
            assert (page.parent / file).is_file()
            continue
        target = PAGES[(page.parent / file).resolve() if file else page]
        headings = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in re.findall(r"(?m)^#+ (.*)", target)]
        assert not anchor or anchor in headings


def test_the_reference_is_up_to_date():
    """If not, run docs/reference/generate.py."""
    generated = runpy.run_path(ROOT / "docs" / "reference" / "generate.py")["pages"]()
    assert {path: PAGES[path] for path in generated} == generated


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"(?s)```python\n(.*?)```", PAGES[ROOT / "docs" / "python.md"])
    exec(example, {})
    assert '"kind": "PPMI"' in capsys.readouterr().out
