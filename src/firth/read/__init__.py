"""Files, folders, archives and web sites as a stream of documents, and tables of words as rows.

`Files` and `Site` are inputs for `firth.Corpus.build`, and can also be iterated over directly. `read_sheet`,
`read_words` and `read_pairs` read a table as the command line does.
"""

# The way of a file through this package:
#
#     _walk, _archive   find it
#     _source           gives its bytes, decompressed and within limits
#     _decode           turns the bytes into text
#     _kinds            picks the reader for its format: _plain, _markdown, _json, _rows, _html, _tei, _pdf, ...
#     _files            runs these steps, and reports the files that fail
#
# To add a file format, follow the steps at the top of `_kinds.py`. `_roles` says what a table's columns are for.

from firth.read._files import Files
from firth.read._pair_sheets import read_pairs
from firth.read._sheet import Sheet, read_sheet
from firth.read._site import Site
from firth.read._word_lists import read_words

__all__ = ["Files", "Sheet", "Site", "read_pairs", "read_sheet", "read_words"]
