"""The control API, and the files of the page that uses it."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping
from importlib import resources
from typing import Any, Self, get_args

from aiohttp import web
from pydantic import Field, model_validator
from pydantic_core import to_json

from ...conformance.verdict import masker
from ...network.http_server import BodyTooLarge, read_body
from ...reports.model import Fate
from ...scenarios.steps import Happening
from ...scenarios.yaml_file import Mistake, dump, mistakes_at
from ...stage.station import Station
from ...timebase.fields import Duration
from ...wire.settings import Settings, unknown
from . import views
from .fates import Fates
from .gate import Gate, Refused
from .punctual_world import SPEED_LIMIT
from .saving import saved_scenario, step_of
from .session import Session

BODY_LIMIT = 64 << 10
PAGE_LIMIT = 1000
_FATES = ["waiting", *(fate for fate in get_args(Fate) if fate != "lost")]
_FILES = {
    "/": ("index.html", "text/html"),
    "/console.css": ("console.css", "text/css"),
    **{f"/{name}.js": (f"{name}.js", "text/javascript") for name in ("console", "api", "dom", "clocks", "lists")},
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

Query = Mapping[str, str]


class TimeChange(Settings):
    forward: Duration | None = None
    speed: float | None = Field(None, ge=0, le=SPEED_LIMIT)

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.forward is None and self.speed is None:
            raise ValueError("give `forward`, `speed` or both")
        return self


def _reply(body: bytes, content_type: str, status: int = 200) -> web.Response:
    return web.Response(status=status, body=body, content_type=content_type, charset="utf-8", headers=_HEADERS)


def _json(answer: object, status: int = 200) -> web.Response:
    return _reply(to_json(answer) + b"\n", "application/json", status)


def _number(query: Query, name: str, default: int, most: int = 10**12) -> int:
    text = query.get(name, str(default))
    if not (text.isascii() and text.isdigit() and len(text) < 16 and int(text) <= most):
        raise Refused(400, f"{name}: must be a whole number from 0 to {most:,}")
    return int(text)


def _rows(query: Query) -> slice:
    offset = _number(query, "offset", 0)
    return slice(offset, offset + _number(query, "limit", 100, PAGE_LIMIT))


async def _given(request: web.BaseRequest) -> Any:
    """Numbers are kept as text, as in a scenario file."""
    try:
        return json.loads(await read_body(request, BODY_LIMIT), parse_int=str, parse_float=str)
    except BodyTooLarge:
        raise Refused(413, f"the body is over the limit of {BODY_LIMIT >> 10} KiB") from None
    except (ValueError, RecursionError) as error:
        raise Refused(400, f"the body is not JSON: {error}") from None


class Api:
    def __init__(self, session: Session, gate: Gate, site: Callable[[], object]) -> None:
        self._session = session
        self._stage = stage = session.stage
        self._gate = gate
        self._fates = Fates(stage)
        self._views: dict[str, Callable[[Query], object]] = {
            "/api/state": lambda query: views.state(session),
            "/api/site": lambda query: site(),
            "/api/terminals": lambda query: views.terminals(stage, query.get("search", ""), _rows(query)),
            "/api/terminal": lambda query: views.terminal(self._station(query)),
            "/api/log": lambda query: views.log(self._station(query), _rows(query)),
            "/api/wire": self._wire,
        }
        self._routes: dict[str, tuple[str, Callable[[web.BaseRequest], Awaitable[web.Response]]]] = {
            **dict.fromkeys(_FILES, ("GET", self._file)),
            **dict.fromkeys(self._views, ("GET", self._view)),
            "/api/punches": ("GET", self._punches),
            "/api/scenario": ("GET", self._scenario),
            "/api/steps": ("POST", self._step),
            "/api/time": ("POST", self._time),
            "/api/mend": ("POST", self._mend),
        }

    async def handle(self, request: web.BaseRequest) -> web.Response:
        try:
            self._gate.admit(request.headers, is_api=request.path not in _FILES)
            if request.path not in self._routes:
                raise Refused(404, unknown("path", request.path, self._routes.keys() - _FILES))
            method, route = self._routes[request.path]
            if request.method != method:
                raise Refused(405, f"{request.path} takes {method}")
            if method == "POST":
                self._fates.hurry()
            return await route(request)
        except Refused as refused:
            return _json({"error": str(refused)}, refused.status)
        except Mistake as mistake:
            place = ".".join(map(str, mistake.place))
            return _json({"error": f"{place}: {mistake}" if place else str(mistake)}, 400)

    def _station(self, query: Query) -> Station:
        stations = self._stage.stations
        name = query.get("terminal", next(iter(stations)) if len(stations) == 1 else "")
        if name not in stations:
            raise Refused(404, unknown("terminal", name, stations))
        return stations[name]

    async def _file(self, request: web.BaseRequest) -> web.Response:
        name, content_type = _FILES[request.path]
        return _reply(resources.files(__package__).joinpath("page", name).read_bytes(), content_type)

    async def _view(self, request: web.BaseRequest) -> web.Response:
        return _json(self._views[request.path](request.query))

    def _wire(self, query: Query) -> object:
        after, limit = _number(query, "after", 0), _number(query, "limit", 100, PAGE_LIMIT)
        return views.wire(self._stage, after, query.get("link"), limit, masker(self._stage.history.secrets))

    async def _punches(self, request: web.BaseRequest) -> web.Response:
        query = request.query
        terminal = self._station(query).unit.name if "terminal" in query else None
        if query.get("fate", "waiting") not in _FATES:
            raise Refused(400, unknown("fate", query["fate"], _FATES))
        return _json(await self._fates.page(terminal, query.get("fate"), _rows(query)))

    async def _scenario(self, request: web.BaseRequest) -> web.Response:
        text = await asyncio.to_thread(dump, saved_scenario(self._session))  # terminals go on answering meanwhile
        return _reply(text.encode(), "application/yaml")

    async def _step(self, request: web.BaseRequest) -> web.Response:
        given = await _given(request)
        with mistakes_at():
            cues, turned_away = await self._session.do(Happening.model_validate(given))
        return _json({"first": step_of(cues[0]), "steps": len(cues), "turned_away": turned_away})

    async def _time(self, request: web.BaseRequest) -> web.Response:
        given = await _given(request)
        with mistakes_at():
            change = TimeChange.model_validate(given)
            if change.forward:
                await self._session.move_forward(change.forward)
        if change.speed is not None:
            await self._session.set_speed(change.speed)
        return _json(views.state(self._session))

    async def _mend(self, request: web.BaseRequest) -> web.Response:
        with mistakes_at():
            await self._session.mend()
        return _json(views.state(self._session))
