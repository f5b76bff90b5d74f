"""The ISAPI calls that the connector makes."""

import json
from collections.abc import Mapping
from functools import lru_cache

from ...network.http_client import Answer
from ...network.interface import Network
from ...wire.hikvision.documents import JSON, XML
from ...wire.hikvision.events import ACCESS, Page, decode_page
from ...wire.hikvision.status import status_fields
from ...wire.hikvision.times import TimeSettings, decode_time_settings, encode_time_settings
from ..config import TerminalConfig
from ..readers.reader import PasswordRefused, TerminalError
from .digest_http import DigestClient

PAGE_SIZE = 30  # what is asked for; some terminals give less without saying so
_TIME = "/ISAPI/System/time"
_EVENTS = "/ISAPI/AccessControl/AcsEvent?format=json"
_USUAL_LOCK = 1800


def _refusal_in(answer: Answer) -> PasswordRefused | None:
    fields = status_fields(answer.body)
    if fields.get("lockStatus") == "lock":
        seconds = str(fields.get("unlockTime"))[:6]
        locked_for = int(seconds) if seconds.isdecimal() else _USUAL_LOCK
        return PasswordRefused("the terminal has locked this address out after failed logins", locked_for)
    # A worn nonce can be answered with the same fields, but never with a challenge.
    if "retryLoginTime" in fields and "WWW-Authenticate" in answer.headers:
        return PasswordRefused("the terminal refused the user name or password")
    return None


class HikvisionClient:
    def __init__(self, terminal: TerminalConfig, network: Network, timeout: float) -> None:
        self._http = DigestClient(terminal, network, timeout, _refusal_in)
        self._decode_page = lru_cache(maxsize=1)(decode_page)  # a quiet terminal gives the same page on every poll

    async def _call(self, method: str, target: str, body: bytes | None = None, content_type: str = "") -> bytes:
        answer = await self._http.request(method, target, body, content_type)
        if answer.status != 200:
            fields = status_fields(answer.body)
            why = "".join(f" {fields[name]!s:.60}" for name in ("subStatusCode", "errorMsg") if name in fields)
            raise TerminalError(f"{method} {target} was answered {answer.status}{why}")
        return answer.body

    async def time(self) -> TimeSettings:
        return decode_time_settings(await self._call("GET", _TIME))

    async def put_time(self, settings: TimeSettings) -> None:
        await self._call("PUT", _TIME, encode_time_settings(settings), XML)

    async def access_events(self, conditions: Mapping[str, object], position: int = 0) -> Page:
        paging = {"searchID": "punchbench", "searchResultPosition": position, "maxResults": PAGE_SIZE}
        body = json.dumps({"AcsEventCond": {**paging, "major": ACCESS, "minor": 0, **conditions}})
        return self._decode_page(await self._call("POST", _EVENTS, body.encode(), JSON))

    async def close(self) -> None:
        await self._http.close()
