"""What every endpoint is handed, and what it gives back."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from yarl import URL

from ...wire.errors import WireError
from ...wire.hikvision import status
from ...wire.hikvision.documents import JSON, XML, Fields, dump_json, dump_xml, load_json, load_xml
from ...wire.hikvision.status import Refusal, field_of


class Reply(NamedTuple):
    content_type: str
    body: bytes


def json_reply(root: str, fields: Fields) -> Reply:
    return Reply(JSON, dump_json({root: fields}))


def xml_reply(root: str, fields: Fields) -> Reply:
    return Reply(XML, dump_xml(root, fields))


class Call(NamedTuple):
    path: str
    url: URL
    body: bytes

    def json(self, root: str) -> dict[str, Any]:
        try:
            document = load_json(self.body)
        except WireError:
            raise Refusal(status.BAD_JSON_FORMAT) from None
        fields: dict[str, Any] = field_of(document, root, dict)
        return fields

    def xml(self, *roots: str) -> Element:
        try:
            element = load_xml(self.body)
        except WireError:
            raise Refusal(status.BAD_XML_FORMAT) from None
        if element.tag not in roots:
            raise Refusal(status.BAD_XML_CONTENT)
        return element

    def text(self) -> str:
        return self.body.decode(errors="replace").strip()


def number_in(fields: Mapping[str, str], name: str, lowest: int, highest: int, default: int) -> int:
    """A number in an XML request."""
    text = fields.get(name, str(default))
    if not (len(text) < 10 and text.isdecimal() and lowest <= int(text) <= highest):
        raise Refusal(status.BAD_XML_CONTENT)
    return int(text)


class Paging(NamedTuple):
    """The part of a request that searches for events and for people have in common."""

    search_id: str
    position: int
    size: int

    @classmethod
    def of(cls, conditions: dict[str, Any], longest_id: int, cap: int) -> "Paging":
        search_id = field_of(conditions, "searchID", str)
        if not 1 <= len(search_id) <= longest_id:
            raise Refusal(status.BAD_PARAMETERS, "searchID")
        position = status.number_of(conditions, "searchResultPosition", 0, 2**31)
        return cls(search_id, position, min(cap, status.number_of(conditions, "maxResults", 1, 2**31)))

    def outcome(self, rows: int, total: int) -> str:
        return "NO MATCH" if not rows else "MORE" if self.position + rows < total else "OK"
