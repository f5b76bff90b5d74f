"""JSON and XML, laid out as the terminals print them."""

import json
from collections.abc import Iterator, Mapping
from json.encoder import encode_basestring
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import WireError

JSON = "application/json"
XML = "application/xml"
_NAMESPACE = 'version="2.0" xmlns="http://www.isapi.org/ver20/XMLSchema"'
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})

Fields = Mapping[str, Any]


def _json_text(value: object, indent: str) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if type(value) is int:
        return str(value)
    inner = indent + "\t"
    if isinstance(value, dict):
        members = [f"\n{inner}{encode_basestring(key)}:\t{_json_text(each, inner)}" for key, each in value.items()]
        return f"{{{','.join(members)}\n{indent}}}"
    if isinstance(value, list):
        return f"[{', '.join([_json_text(each, inner) for each in value])}]"
    return json.dumps(value)


def dump_json(document: Fields) -> bytes:
    """Tabs for indentation and after each colon, raw UTF-8, and no final newline."""
    return _json_text(document, "").encode(errors="replace")


def load_json(body: bytes) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise WireError(f"the body is not JSON: {error}") from None
    if not isinstance(document, dict):
        raise WireError("the body is not a JSON object")
    return document


def _xml_lines(fields: Fields) -> Iterator[str]:
    for tag, given in fields.items():
        name = tag.partition(" ")[0]
        for value in given if isinstance(given, list) else (given,):
            if isinstance(value, dict):
                yield from (f"<{tag}>", *_xml_lines(value), f"</{name}>")
            else:
                text = str(value).lower() if isinstance(value, bool) else str(value).translate(_ESCAPES)
                yield f"<{tag}>{text}</{name}>"


def dump_xml(root: str, fields: Fields) -> bytes:
    """One element to a line. A list repeats its element, and a key may carry attributes after the name."""
    lines = ('<?xml version="1.0" encoding="UTF-8"?>', f"<{root} {_NAMESPACE}>", *_xml_lines(fields), f"</{root}>\n")
    return "\n".join(lines).encode(errors="replace")


def _no_doctype(*_: object) -> NoReturn:
    raise ValueError("it has a DOCTYPE")


def load_xml(body: bytes) -> Element:
    """Namespaces and attributes are dropped. A DOCTYPE, and so any entity, is refused."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _no_doctype
    parser.StartElementHandler = lambda name, _: builder.start(name.rpartition(":")[2], {})
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(body, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise WireError(f"the body is not acceptable XML: {error}") from None
    return builder.close()


def texts_of(element: Element) -> dict[str, str]:
    """The text of each child."""
    return {child.tag: (child.text or "").strip() for child in element}
