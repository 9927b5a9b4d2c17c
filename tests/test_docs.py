"""The docs hang together, and leave nothing out. tests/docs runs their examples."""

import re

import pytest

from .docs.manual import FOR_CONTRIBUTORS, MANUAL, PAGES, blocks_in, page_name
from .docs.surface_in_code import GENERATOR

USER_PAGES = [page for page in MANUAL if page not in FOR_CONTRIBUTORS]


def anchors_of(page):
    """Return the anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_manual_names_every_command_and_option():
    """The reference does so by construction. The manual is where a user learns what they are for."""
    manual = "".join(page.read_text("utf-8") for page in USER_PAGES)
    missing = []
    for name, command in GENERATOR["commands"]():
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")]
        patterns = [f"(`|firth ){name.removeprefix('firth ')}[ `]", *(rf"[ `]{flag}(?![\w-])" for flag in flags)]
        missing += [f"{name}: {pattern}" for pattern in patterns if not re.search(pattern, manual)]
    assert missing == []


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w/.-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        assert not anchor or anchor in anchors_of(target)


@pytest.mark.parametrize("page", USER_PAGES, ids=page_name)
def test_a_page_opens_with_sentences_and_then_an_example(page):
    text = page.read_text("utf-8")
    _, opening, *later = text.split("\n\n")
    assert re.match(r"[\w`]", opening)
    assert not opening.startswith("```")
    assert any(paragraph.startswith("```") for paragraph in later[:2])


@pytest.mark.parametrize("page", USER_PAGES, ids=page_name)
def test_every_block_is_an_example_that_is_run_or_a_file_for_one(page):
    text = page.read_text("utf-8")
    blocks = blocks_in(text)
    assert text.count("```") == 2 * len(blocks)
    assert {block.language for block in blocks if not block.file} <= {"sh", "console", "python", "pycon"}


def test_the_reference_is_up_to_date():
    """If not, run docs/reference/generate.py."""
    for path, text in GENERATOR["pages"]().items():
        assert path.read_text("utf-8") == text


def test_the_reference_fences_examples_and_leaves_lists_alone():
    docstring = """Add up.

        - `terms`: the numbers,
          in any order.

        >>> for total in (1, 3):
        ...     print(total)
        1
        3

        Or with none:
        >>> sum([])
        0
        """
    assert GENERATOR["as_markdown"](docstring).split("\n\n") == [
        "Add up.",
        "- `terms`: the numbers,\n  in any order.",
        "```pycon\n>>> for total in (1, 3):\n...     print(total)\n1\n3\n```",
        "Or with none:\n```pycon\n>>> sum([])\n0\n```",
    ]
