"""A polled HTTP exchange in virtual time, against a bare aiohttp exchange on the same loop."""

import time
from collections.abc import Iterator

import aiohttp
from aiohttp import web
from aiohttp.client_proto import ResponseHandler
from measuring import Figure, median_of

from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.network.interface import LOOPBACK, Address
from punchbench.scenarios.model import Scenario
from punchbench.scenarios.script import build_script
from punchbench.stage.worlds import World, run_virtual

EXCHANGES = 3000


async def bare(world: World) -> float:
    """On one kept connection, which is aiohttp at its best. The terminals close theirs after every answer."""

    async def handle(request: web.BaseRequest) -> web.Response:
        return web.Response(body=b"result=2026-10-29 11:30:00\r\n")

    listener = await world.network.listen(web.Server(handle, access_log=None), Address(LOOPBACK, 0))

    class Dialler(aiohttp.BaseConnector):
        async def _create_connection(self, req, traces, timeout):
            protocol = ResponseHandler(self._loop)
            await world.network.dial(protocol, listener.address)
            return protocol

    connector = Dialler(keepalive_timeout=None)
    async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout()) as session:
        started = time.perf_counter()
        for _ in range(EXCHANGES):
            async with session.get(f"http://{listener.address}/time") as response:
                await response.read()
        return (time.perf_counter() - started) / EXCHANGES


def polled(kind: str) -> float:
    """Everything that a day of polls costs, heartbeats included, shared among the exchanges with the terminal."""
    office = {"zone": "Asia/Kathmandu", "start": "2026-10-29 00:00", "duration": "1d"}
    site = {"terminals": {"gate": {"kind": kind}}, "workdays": [{"users": ["1", "2", "3"]}]}
    script = build_script("polls", Scenario.model_validate(office | site))
    started = time.perf_counter()
    history = ReferenceTarget().play(script, None)
    return (time.perf_counter() - started) / history.terminals["gate"].contacts


def measure() -> Iterator[Figure]:
    baseline = median_of(5, lambda: run_virtual(0, bare))
    for kind in ("hikvision", "dahua"):
        cost = median_of(5, lambda kind=kind: polled(kind))
        yield Figure(
            f"A polled {kind} exchange in virtual time, all in",
            f"{cost * 1e6:.0f} µs ({cost / baseline:.1f}x)",
            f"bare aiohttp {baseline * 1e6:.0f} µs",
            "at most 2x",
            cost <= 2 * baseline,
        )
