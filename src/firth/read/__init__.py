"""Files, folders, archives and web sites as a stream of documents."""

from firth.read._files import Files
from firth.read._pair_sheets import read_pairs
from firth.read._sheet import Sheet, read_sheet
from firth.read._site import Site
from firth.read._word_lists import read_words

__all__ = ["Files", "Sheet", "Site", "read_pairs", "read_sheet", "read_words"]
