"""Files, folders, archives and web sites as a stream of documents."""

from firth.read._files import Files
from firth.read._site import Site

__all__ = ["Files", "Site"]
