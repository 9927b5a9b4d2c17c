"""The explorer, the JSON API and Solr's `select`."""

from firth.web._server import serve

__all__ = ["serve"]
