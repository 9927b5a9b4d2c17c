"""The command line: parse, call the library, render. Nothing here is public but the commands."""

from firth.cli._main import main

__all__ = ["main"]
