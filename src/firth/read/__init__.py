"""Files, folders and archives as a stream of documents."""

from firth.read._files import Files

__all__ = ["Files"]
