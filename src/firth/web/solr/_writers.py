"""An answer as Solr writes it, in JSON or XML."""

import json
import re
from datetime import date
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from firth.web._service import Reply
from firth.web.solr._results import as_text

_TAGS = {bool: "bool", int: "long", float: "float", date: "date", object: "str"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def written(answer: dict[str, Any], format_: str) -> Reply:
    """Return the answer as a reply in `xml`, or else in JSON."""
    if format_ != "xml":
        return Reply(json.dumps(answer, ensure_ascii=False, default=as_text).encode(errors="replace"))
    root = Element("response")
    for name, value in answer.items():
        if name == "response":
            sizes = {key: as_text(size) for key, size in value.items() if key != "docs"}
            result = SubElement(root, "result", {"name": name} | sizes)
            for document in value["docs"]:
                _add(result, None, document).tag = "doc"
        elif name == "facet_counts":
            counts = {key: dict(zip(flat[::2], flat[1::2], strict=True)) for key, flat in value["facet_fields"].items()}
            _add(root, name, value | {"facet_fields": counts}, integer_tag="int")
        else:
            _add(root, name, value, integer_tag="int")
    text = '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").replace("\r", "&#13;")
    return Reply(_NOT_IN_XML.sub("\ufffd", text).encode(), "application/xml; charset=utf-8")


def _add(parent: Element, name: str | None, value: Any, integer_tag: str = "long") -> Element:
    """Add a value to the tree, under the tag for its type, and return its element."""
    element = SubElement(parent, "lst", {} if name is None else {"name": name})
    if isinstance(value, dict):
        for key, member in value.items():
            _add(element, key, member, integer_tag)
    elif isinstance(value, list):
        element.tag = "arr"
        for member in value:
            _add(element, None, member, integer_tag)
    else:
        tag = next(tag for kind, tag in _TAGS.items() if isinstance(value, kind))
        element.tag = integer_tag if tag == "long" else tag
        element.text = as_text(value)
    return element
