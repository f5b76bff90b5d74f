"""Addresses as fields of the models that files are read into."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, PlainSerializer

from ..timebase.fields import from_text, text_schema
from .interface import Address, parse_address


def _http_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"{text!r} is not a URL like http://127.0.0.1:8080")
    return text


AddressField = Annotated[
    Address, from_text(parse_address, Address), PlainSerializer(str), text_schema("127.0.0.1:5005")
]
HttpUrlField = Annotated[str, AfterValidator(_http_url)]
