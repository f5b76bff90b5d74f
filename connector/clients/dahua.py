"""The CGI calls of a Dahua terminal."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ...network.http_client import Answer
from ...network.interface import Network
from ...timebase.moments import Wall
from ...timebase.zones import RuleZone
from ...wire.dahua import cgi, records, zones
from ...wire.dahua.records import LOG_TABLE, Row
from ..config import TerminalConfig
from ..readers.reader import PasswordRefused, TerminalError
from .digest_http import DigestClient

PAGE = 1000  # some firmware drops the time filter when asked for more than 1024
_TAIL_SIZE = 2048
_GET_TIME = cgi.encode_target("global", "getCurrentTime", {})
_GET_NTP, _GET_LOCALES = (cgi.encode_target("configManager", "getConfig", {"name": n}) for n in ("NTP", "Locales"))
_SEEK = cgi.encode_target("recordFinder", "doSeekFind", {"name": LOG_TABLE})


class TimeSettings(NamedTuple):
    zone: RuleZone
    ntp: bool
    label: str


def _refusal_in(answer: Answer) -> PasswordRefused | None:
    if seconds := cgi.seconds_locked(answer.body):
        return PasswordRefused("the terminal has locked the account", seconds)
    if answer.status == 403 or b"Invalid Authority" in answer.body:
        return PasswordRefused("the terminal refused the user name or password")
    return None


@lru_cache(maxsize=64)  # they seldom change, and most terminals of a site have the same
def _decode_settings(body: bytes) -> TimeSettings:
    settings = {key.removeprefix("table."): value for key, value in cgi.decode_lines(body).items()}
    zone = zones.decode_zone(settings)
    return TimeSettings(zone, zones.decode_flag(settings, "NTP.Enable"), str(zone))


_decode_tail = lru_cache(maxsize=1024)(records.decode_page)  # a quiet terminal gives the same one on every poll


class DahuaClient:
    def __init__(self, terminal: TerminalConfig, network: Network, timeout: float) -> None:
        self._http = DigestClient(terminal, network, timeout, _refusal_in, challenges_when_busy=True)

    async def _get(self, target: str) -> bytes:
        answer = await self._http.request("GET", target)
        if answer.status != 200:
            raise TerminalError(f"the terminal answered {answer.status} to {target}")
        return answer.body

    async def _write(self, name: str, action: str, parameters: Mapping[str, object]) -> None:
        if (await self._get(cgi.encode_target(name, action, parameters))).strip() != b"OK":
            raise TerminalError(f"the terminal did not accept {action}")

    async def screen(self) -> Wall:
        return cgi.decode_time(cgi.decode_lines(await self._get(_GET_TIME)).get("result", ""))

    async def set_screen(self, wall: Wall) -> None:
        await self._write("global", "setCurrentTime", {"time": cgi.encode_time(wall)})

    async def time_settings(self) -> TimeSettings:
        return _decode_settings(await self._get(_GET_NTP) + await self._get(_GET_LOCALES))

    async def set_zone(self, zone: RuleZone) -> None:
        await self._write("configManager", "setConfig", zones.encode_zone(zones.nearest_zone(zone)))

    async def size(self) -> int:
        body = await self._get(cgi.encode_target("recordFinder", "getQuerySize", {"name": LOG_TABLE}))
        return cgi.number(cgi.decode_lines(body), "count")

    async def seek(self, offset: int, count: int = PAGE) -> list[Row]:
        body = await self._get(f"{_SEEK}&offset={offset}&count={count}")
        return list(_decode_tail(body)) if len(body) < _TAIL_SIZE else records.decode_page(body)

    async def find(self, first: int, last: int | None) -> list[Row]:
        """The first page of a span. Firmware that leaves `EndTime` out of the span is given a second more."""
        bounds = {"StartTime": max(0, first)} | ({} if last is None else {"EndTime": max(0, last + 1)})
        parameters = {"name": LOG_TABLE, **bounds, "offset": 0, "count": PAGE}
        return records.decode_page(await self._get(cgi.encode_target("recordFinder", "find", parameters)))

    async def close(self) -> None:
        await self._http.close()
