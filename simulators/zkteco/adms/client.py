"""The terminal's requests, and what their answers do to its clock."""

from collections.abc import Mapping
from urllib.parse import urlencode

from ....network.interface import Address, Network
from ....timebase.moments import Instant, wall_at
from ....timebase.zones import RuleZone
from ....wire.errors import WireError
from ....wire.signing import parse_http_date
from ....wire.zkteco.adms.firmware import AdmsFirmware
from ....wire.zkteco.adms.handshake import Options, decode_options
from ....wire.zkteco.adms.text import CDATA
from ...terminal import Terminal
from .exchange import http_exchange

_LAST_DATE = 4_102_444_800  # 2100, where the terminal's calendar ends


class Client:
    """A request raises OSError if no answer comes, and WireError if the server refuses it."""

    __slots__ = ("_firmware", "_network", "_terminal", "options", "server")

    server: Address

    def __init__(self, terminal: Terminal, firmware: AdmsFirmware, network: Network) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._network = network
        self.options = Options()

    def _encode(self, path: str, query: Mapping[str, object], body: bytes | None) -> bytes:
        target = f"{path}?{urlencode({'SN': self._terminal.serial, **query})}"
        lines = [f"{'GET' if body is None else 'POST'} {target} HTTP/1.1", f"Host: {self.server}"]
        lines += ["User-Agent: iClock Proxy/1.09", "Connection: close", "Accept: */*"]
        if body is not None:
            lines += ["Content-Type: text/plain"] * self._firmware.content_type + [f"Content-Length: {len(body)}"]
        return "\r\n".join((*lines, "", "")).encode() + (body or b"")

    async def _exchange(
        self, path: str, query: Mapping[str, object], body: bytes | None, punches: int
    ) -> tuple[bytes, Instant | None]:
        def connected() -> None:
            self._terminal.witness.contacted()
            if punches:
                self._terminal.witness.transferred(punches)

        answer = await http_exchange(self._network, self.server, self._encode(path, query, body), connected)
        if answer.status != 200:
            raise WireError(f"the server answered {answer.status}")
        return answer.body, parse_http_date(answer.headers.get("Date", ""))

    async def shake_hands(self) -> None:
        body, date = await self._exchange(CDATA, {"options": "all", "pushver": "2.4.1", "language": 69}, None, 0)
        self.options = decode_options(body)
        self._follow(date)

    async def request(self, path: str, query: Mapping[str, object], body: str | None = None, punches: int = 0) -> bytes:
        answer, date = await self._exchange(path, query, None if body is None else body.encode(), punches)
        self._follow(date)
        return answer

    def _follow(self, date: Instant | None) -> None:
        """The screen becomes `Date` plus `TimeZone`, which is an offset with no summer time."""
        if date is None or not self._firmware.follows_date or not 0 < float(date) < _LAST_DATE:
            return
        clock, witness, offset = self._terminal.clock, self._terminal.witness, self.options.offset
        old_offset, moves = clock.offset(), abs(wall_at(date, offset) - clock.screen()) > self._firmware.sync_tolerance
        if moves or offset != old_offset:
            clock.set_instant(date if moves else clock.instant() + (old_offset - offset))
        clock.zone = RuleZone(offset)
        if offset != old_offset:
            witness.changed("zone", "connector")
        if moves:
            witness.changed("clock", "connector")
