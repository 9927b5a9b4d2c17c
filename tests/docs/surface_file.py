"""The lines of tests/surface.txt, each of which describes one function, command, spec or route."""

import re
from dataclasses import dataclass, field

from .manual import ROOT

SURFACE = ROOT / "tests" / "surface.txt"

_HEADER = """\
# What programs may rely on: all that the user docs show, and no more. Nothing that was released may be taken out.
# `python -m tests.test_surface` adds whatever the docs have gained. A line is
#
#     name(parameters by position, *, parameters by name) -> columns of the result
#
# In Python, `=` marks a parameter that may be left out. After a flag, `X` is a value, and `a|b` are its choices.
"""
_LINE = re.compile(r"(?P<name>.+?)(?:\((?P<parameters>.*)\))?(?: -> (?P<columns>.*))?")


@dataclass
class Entry:
    """A name, with its `positional` parameters in order, its `named` ones, and the `columns` that it returns.

    One that `is_called` is written with brackets even if it has no parameters, as a property or a module is not.
    """

    name: str
    positional: list[str] = field(default_factory=list)
    named: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    is_called: bool = False

    @classmethod
    def parse(cls, line):
        match = _LINE.fullmatch(line)
        parameters = match["parameters"].split(", ") if match["parameters"] else []
        star = parameters.index("*") if "*" in parameters else len(parameters)
        columns = (match["columns"] or "").split()
        return cls(match["name"], parameters[:star], parameters[star + 1 :], columns, match["parameters"] == "")

    def __str__(self):
        parameters = [*self.positional, "*", *self.named] if self.named else self.positional
        line = f"{self.name}({', '.join(parameters)})" if parameters or self.is_called else self.name
        return f"{line} -> {' '.join(self.columns)}" if self.columns else line

    def lacks(self, other):
        """Return what `other` has and this lacks. A program written for `other` would miss those things here."""
        missing = []
        if other.is_called and not (self.is_called or self.positional or self.named):
            missing.append("its brackets")
        for place, parameter in enumerate(other.positional):
            if place >= len(self.positional) or not _stands_for(self.positional[place], parameter):
                missing.append(f"{parameter} in place {place + 1}")
        for parameter in other.named:
            if not any(_stands_for(offered, parameter) for offered in self.named + self.positional):
                missing.append(parameter)
        return missing + [f"the column {column}" for column in other.columns if column not in self.columns]


def read_surface():
    """Return the pinned entries, by name."""
    lines = [line for line in SURFACE.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    return by_name(map(Entry.parse, lines))


def write_surface(entries):
    SURFACE.write_text(_HEADER + "".join(f"{entries[name]}\n" for name in sorted(entries)), "utf-8")


def by_name(entries):
    return {entry.name: entry for entry in entries}


def shortfalls(entries, wanted):
    """Return a line for each of the `wanted` entries that `entries` do not have in full. Both are by name."""
    lines = []
    for name, entry in wanted.items():
        if name not in entries:
            lines.append(name)
        elif entries[name].lacks(entry):
            lines.append(f"{name}: {', '.join(entries[name].lacks(entry))}")
    return lines


def _stands_for(offered, pinned):
    """Return whether a parameter serves for a pinned one: it is the same, has become optional, or has more choices."""
    if offered in (pinned, f"{pinned}=", f"[{pinned}]"):
        return True
    flag, _, choices = offered.partition(" ")
    pinned_flag, _, pinned_choices = pinned.partition(" ")
    return flag == pinned_flag and "|" in choices and set(pinned_choices.split("|")) <= set(choices.split("|"))
