"""An HTTP server that stands in for a program's own back end. It sits behind the platform's link, and its outages."""

from collections import Counter
from collections.abc import Callable, Mapping
from email.utils import formatdate
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import parse_qsl

from aiohttp import web

from ...network.http_server import BodyTooLarge, HttpServer, read_body
from ...network.interface import LOOPBACK, Address
from ...stage.stage import Stage
from .deliveries import Deliveries, Unreadable, parse_json, pick
from .target_file import Endpoint, Route
from .templates import escape_for, fill

BODY_LIMIT = 64 << 20
_OTHERS_KEPT = 20


def _matches(route: Route, request: web.BaseRequest) -> bool:
    return fnmatchcase(request.method, route.method.upper()) and fnmatchcase(request.path, route.path)


class CatchAll:
    def __init__(self, stage: Stage, spec: Endpoint, deliveries: Deliveries, give_up: Callable[[str], None]) -> None:
        self._stage = stage
        self._spec = spec
        self._deliveries = deliveries
        self._give_up = give_up
        self._server = HttpServer(self._handle)
        self.values: Mapping[str, Any] = {}  # for the replies' templates
        self.others: Counter[str] = Counter()  # requests that no route names

    async def listen(self) -> str:
        return f"http://{await self._server.listen(self._stage.platform_link, Address(LOOPBACK, 0))}"

    async def close(self) -> None:
        await self._server.close()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        spec, line = self._spec, f"{request.method} {request.path[:100]}"
        route = next((each for each in (*spec.others, spec.punches) if _matches(each, request)), None)
        try:
            body = await read_body(request, BODY_LIMIT)
            if route is spec.punches:
                self._take(request, body)
            elif route is None and (line in self.others or len(self.others) < _OTHERS_KEPT):
                self.others[line] += 1
            return self._reply(route or Route())
        except BodyTooLarge:
            self._give_up(f"the target's {line} is over the limit of {BODY_LIMIT >> 20} MiB")
        except Unreadable as error:
            self._give_up(f"the target's {line} cannot be read as punches: {error}")
        except ValueError as error:
            self._give_up(f"the reply to {line} cannot be made: {error}")
        return web.Response(status=400)

    def _take(self, request: web.BaseRequest, body: bytes) -> None:
        content, query = parse_json(body), dict(request.query)
        if content is None:
            content = dict(parse_qsl(body.decode(errors="replace")))
        if self._spec.each is None:
            self._deliveries.add_all(content, query)
        elif isinstance(batch := pick(content, self._spec.each), list):
            self._deliveries.add_all(batch, query | content)
        else:
            raise Unreadable(f"the field {self._spec.each!r} does not hold a list")

    def _reply(self, route: Route) -> web.Response:
        headers = {"Content-Type": "application/json", "Date": formatdate(float(self._stage.world.now()), usegmt=True)}
        headers |= {name.title(): fill(value, self.values, escape_for("")) for name, value in route.headers.items()}
        body = fill(route.body, self.values, escape_for(headers["Content-Type"]))
        return web.Response(status=route.status, body=body.encode(), headers=headers)
