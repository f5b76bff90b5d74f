"""A CGI call, as its handler sees it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ...wire.dahua import cgi
from ...wire.errors import WireError
from ..http_terminal import Stream

if TYPE_CHECKING:
    from .simulator import DahuaSimulator


class Call(NamedTuple):
    device: "DahuaSimulator"
    query: Mapping[str, str]
    body: bytes

    def unknown_table(self) -> WireError:
        return Coded(cgi.UNKNOWN_TABLE) if self.device.firmware.json_errors else WireError("unknown table")

    def listed(self, name: str) -> list[str]:
        """The values of `name[0]`, `name[1]` and so on."""
        return [value for key, value in self.query.items() if key.startswith(f"{name}[")]


class Coded(WireError):
    """A bad request that is answered with a JSON code. Any other WireError gets the plain 400."""

    def __init__(self, code: int) -> None:
        self.code = code


Handler = Callable[[Call], bytes | Stream]
Routes = dict[tuple[str, str], Handler]  # by the CGI's name and the action
