"""The platform's HTTP API."""

import hmac
import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aiohttp import web
from pydantic import ValidationError
from pydantic_core import to_json

from ..network.http_server import BodyTooLarge, read_body
from ..timebase.moments import midnight
from ..wire import operator_api as operator
from ..wire import platform_api as api
from ..wire import signing
from .errors import Invalid, NotFound
from .views import Query, Views

if TYPE_CHECKING:
    from .service import Platform

_LISTS = ("punches", "parked", "events", "days", "aside", "audit", "alerts", "employees", "mappings", "terminals")


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class Api:
    def __init__(self, platform: "Platform") -> None:
        self._platform = platform
        self._views = Views(platform)
        self._posts: dict[str, Callable[[bytes], Any]] = {
            api.PUNCHES: self._punches,
            api.TIMELOG: self._timelog,
            api.HEARTBEAT: self._heartbeat,
            api.PING: lambda body: {},
            "/api/commands": lambda body: platform.site.order(api.Command.model_validate_json(body)),
            "/api/employees": self._employees,
            "/api/mappings": self._mappings,
            "/api/claims": self._claims,
            "/api/events": lambda body: {
                "result": platform.ingest.take_event(operator.Event.model_validate_json(body))
            },
        }

    async def handle(self, request: web.BaseRequest) -> web.Response:
        try:
            status, answer = self._answer(request, await read_body(request, api.BODY_LIMIT))
        except BodyTooLarge:
            status, answer = 413, api.Refusal(error="too-large", detail=f"the limit is {api.BODY_LIMIT} bytes")
        if not isinstance(answer, web.Response):
            answer = web.Response(status=status, body=to_json(answer), headers={"Content-Type": "application/json"})
        answer.headers["Date"] = signing.format_http_date(self._platform.clock.now())
        return answer

    def _answer(self, request: web.BaseRequest, body: bytes) -> tuple[int, Any]:
        if refusal := self._refusal(request, body):
            self._platform.traffic[f"refused-{refusal.error}"] += 1
            return 401, refusal
        try:
            return 200, self._route(request, body)
        except NotFound as error:
            return 404, api.Refusal(error="not-found", detail=str(error))
        except Invalid as error:
            return 400, api.Refusal(error="invalid", detail=str(error))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "body"
            return 400, api.Refusal(error="invalid", detail=f"{place}: {first['msg']}"[:500])
        except sqlite3.Error as error:
            return 503, api.Refusal(error="unavailable", detail=f"nothing was stored: {error}")

    def _route(self, request: web.BaseRequest, body: bytes) -> Any:
        if request.method == "POST" and request.path in self._posts:
            return self._posts[request.path](body)
        name = request.path.removeprefix("/api/")
        if request.method == "GET" and name in (*_LISTS, "health", "photo"):
            view: Callable[[Query], Any] = getattr(self._views, name)
            return {name: view(request.query)} if name in _LISTS else view(request.query)
        raise NotFound(f"no {request.method} {request.path[:100]!a}")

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

    def _employees(self, body: bytes) -> dict[str, int]:
        employees = operator.Employees.model_validate_json(body).employees
        return {"released": self._platform.directory.put_employees(employees)}

    def _mappings(self, body: bytes) -> dict[str, int]:
        return {"released": self._platform.directory.put_mappings(operator.Mappings.model_validate_json(body).mappings)}

    def _claims(self, body: bytes) -> dict[str, int]:
        return {"released": self._platform.directory.claim(operator.Claims.model_validate_json(body).terminals)}
