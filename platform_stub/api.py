"""The platform's HTTP API."""

import hmac
import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aiohttp import web
from pydantic import ValidationError
from pydantic_core import to_json

from ..network.http_server import BodyTooLarge, read_body
from ..timebase.moments import format_wall, midnight
from ..wire import platform_api as api
from ..wire import signing

if TYPE_CHECKING:
    from .service import Platform

Route = Callable[[bytes], Any]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class Api:
    def __init__(self, platform: "Platform") -> None:
        self._platform = platform
        self._routes: dict[tuple[str, str], Route] = {
            ("POST", api.PUNCHES): self._punches,
            ("POST", api.TIMELOG): self._timelog,
            ("POST", api.HEARTBEAT): self._heartbeat,
            ("POST", api.PING): lambda body: {},
            ("POST", "/api/commands"): lambda body: platform.site.order(api.Command.model_validate_json(body)),
            ("GET", "/api/punches"): self._list_punches,
        }

    async def handle(self, request: web.BaseRequest) -> web.Response:
        try:
            status, answer = self._answer(request, await read_body(request, api.BODY_LIMIT))
        except BodyTooLarge:
            status, answer = 413, api.Refusal(error="too-large", detail=f"the limit is {api.BODY_LIMIT} bytes")
        headers = {"Date": signing.format_http_date(self._platform.clock.now()), "Content-Type": "application/json"}
        return web.Response(status=status, body=to_json(answer), headers=headers)

    def _answer(self, request: web.BaseRequest, body: bytes) -> tuple[int, Any]:
        if refusal := self._refusal(request, body):
            self._platform.traffic[f"refused-{refusal.error}"] += 1
            return 401, refusal
        route = self._routes.get((request.method, request.path))
        if route is None:
            return 404, api.Refusal(error="not-found", detail=f"no {request.method} {request.path}")
        try:
            return 200, route(body)
        except ValidationError as error:
            first = error.errors()[0]
            return 400, api.Refusal(error="invalid", detail=f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        except sqlite3.Error as error:
            return 503, api.Refusal(error="unavailable", detail=f"nothing was stored: {error}")

    def _refusal(self, request: web.BaseRequest, body: bytes) -> api.Refusal | None:
        config, headers = self._platform.config, request.headers
        if config.token and _same(headers.get("Authorization", ""), f"Bearer {config.token}"):
            return None
        time = headers.get(signing.TIME_HEADER, "")
        expected = signing.signature(config.secret, time, request.method, request.raw_path, body)
        if headers.get(signing.KEY_HEADER) != config.key or not _same(
            headers.get(signing.SIGNATURE_HEADER, ""), expected
        ):
            return api.Refusal(error="key", detail="the key or the signature is wrong")
        now = float(self._platform.clock.now())
        if not (time.isascii() and time.isdigit() and len(time) < 15) or abs(int(time) - now) > signing.TIME_TOLERANCE:
            return api.Refusal(error="timestamp", detail="the time is over 5 minutes off; see the Date header")
        return None

    def _punches(self, body: bytes) -> api.Receipt:
        batch, traffic = api.PunchBatch.model_validate_json(body), self._platform.traffic
        results = self._platform.ingest.take_polled(batch)
        traffic.update(f"punch-{result}" for result in results)
        if batch.mode == "historical":
            traffic["import-days"] = max(traffic["import-days"], len({midnight(punch.time) for punch in batch.punches}))
        return api.Receipt(results=results)

    def _timelog(self, body: bytes) -> api.Receipt:
        return api.Receipt(results=self._platform.ingest.take_pushed(api.TimeLogBatch.model_validate_json(body)))

    def _heartbeat(self, body: bytes) -> api.Orders:
        orders = self._platform.site.heartbeat(api.Heartbeat.model_validate_json(body))
        self._platform.traffic["heartbeats"] += 1
        return orders

    def _list_punches(self, body: bytes) -> dict[str, Any]:
        rows = self._platform.stored()
        return {"punches": [row._asdict() | {"time": format_wall(row.time)} for row in rows]}
