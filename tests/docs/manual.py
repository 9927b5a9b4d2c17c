"""The pages of the user docs, and the fenced blocks and shell commands in them."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The pages that are written by hand, as the reference is not.
MANUAL = [page for page in PAGES if page.parent != REFERENCE]
FOR_CONTRIBUTORS = [ROOT / "docs" / "architecture.md", ROOT / "docs" / "contributing.md"]

_BLOCK = re.compile(r'^```(?P<language>\w*)(?: title="(?P<file>[^"]+)")?\n(?P<text>.*?)^```$', re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    """A fenced block, whose text starts on `line` of its page. With a title, it is the content of that `file`."""

    language: str
    text: str
    line: int
    file: str | None


@dataclass(frozen=True)
class ShellCommand:
    """A command's words, and the lines of output that the page shows under it."""

    words: list[str]
    shown: list[str] = field(default_factory=list)

    def __str__(self):
        return shlex.join(self.words)


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def blocks_in(markdown):
    """Return the fenced blocks of a page's text, in order."""
    blocks = []
    for match in _BLOCK.finditer(markdown):
        line = 1 + markdown.count("\n", 0, match.start("text"))
        blocks.append(Block(match["language"], match["text"], line, match["file"]))
    return blocks


def commands_in(block):
    """Return the commands of a block: each line of `sh`, or each line of `console` that has a prompt."""
    commands = []
    for line in block.text.splitlines():
        if block.language == "sh":
            commands += _commands_on(line)
        elif block.language == "console" and line.startswith("$ "):
            commands += _commands_on(line.removeprefix("$ "))
        elif block.language == "console":
            commands[-1].shown.append(line)
    return commands


def commands_of(page):
    """Return all the commands on a page, in order."""
    return [command for block in blocks_in(page.read_text("utf-8")) for command in commands_in(block)]


def _commands_on(line):
    """Return the commands that `&&` joins on a line, without comments or the `&` of a background job."""
    parts = [shlex.split(part.removesuffix(" &"), comments=True) for part in line.split(" && ")]
    return [ShellCommand(words) for words in parts if words]
