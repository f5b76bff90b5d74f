"""Who may use the console. Any web page can make its visitor's browser call a loopback port."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit


class Refused(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False


@dataclass(frozen=True)
class Gate:
    token: str | None

    @classmethod
    def on(cls, host: str, token: str) -> "Gate":
        return cls(None if is_loopback(host) else token)

    def admit(self, headers: Mapping[str, str], *, is_api: bool) -> None:
        """The page's own files need no token: they hold nothing of the session, and a link cannot send a header."""
        host = headers.get("Host", "")
        # A page whose name was rebound to this address has our origin, but neither our name nor the token.
        if self.token is None and not _names_loopback(host):
            raise Refused(403, "the console answers only to localhost or a loopback address")
        if headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise Refused(403, "the console answers only its own pages")
        if is_api and headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            raise Refused(403, "the console answers only its own pages")
        given = headers.get("Authorization", "").encode(errors="replace")
        if is_api and self.token is not None and not hmac.compare_digest(given, f"Bearer {self.token}".encode()):
            raise Refused(401, "this needs the token: open the address that `serve` printed, or send it as a bearer")
