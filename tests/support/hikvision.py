"""Speaks to a simulated Hikvision in raw bytes, in the virtual world."""

import asyncio
import json
from typing import NamedTuple

from punchbench.connector.config import TerminalConfig
from punchbench.connector.readers.hikvision import HikvisionReader
from punchbench.runtime.parts import standard_parts
from punchbench.wire.digest import DigestSigner, parse_digest
from support import on_stage, punch_at
from support.peer import Peer

TIME = "/ISAPI/System/time"
EVENTS = "/ISAPI/AccessControl/AcsEvent?format=json"


class Heard(NamedTuple):
    raw: bytes

    @property
    def status(self):
        return int(self.raw.split()[1])

    @property
    def headers(self):
        lines = self.raw.partition(b"\r\n\r\n")[0].decode().split("\r\n")[1:]
        return dict(line.split(": ", 1) for line in lines)

    @property
    def body(self):
        return self.raw.partition(b"\r\n\r\n")[2]

    @property
    def json(self):
        return json.loads(self.body)

    def tag(self, name):
        return self.body.decode().partition(f"<{name}>")[2].partition("</")[0]


class Gate:
    """The terminal called `gate`, from outside and from inside."""

    def __init__(self, stage):
        self.stage = stage
        self.world = stage.world
        self.station = stage.stations["gate"]
        self.simulator = self.station.simulator
        self.terminal = self.simulator.terminal

    async def open(self, method, target, body=b"", authorization=None):
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        body = body.encode() if isinstance(body, str) else body
        head = f"{method} {target} HTTP/1.1\r\nHost: gate\r\nContent-Length: {len(body)}\r\n"
        head += f"Authorization: {authorization}\r\n" if authorization else ""
        connection = Peer()
        await self.world.network.dial(connection, self.station.address)
        connection.transport.write(head.encode() + b"\r\n" + body)
        return connection

    async def send(self, *request, **options):
        connection = await self.open(*request, **options)
        await asyncio.wait_for(connection.ended.wait(), 60)
        return Heard(connection.received)

    async def signer(self, password=None):
        challenge = parse_digest((await self.send("GET", TIME)).headers["WWW-Authenticate"])
        return DigestSigner("admin", password or self.terminal.password, challenge)

    async def ask(self, method, target, body=b"", *, password=None, signer=None):
        signer = signer or await self.signer(password)
        return await self.send(method, target, body, signer.header(method, target))

    async def subscribe(self, query=""):
        target = f"/ISAPI/Event/notification/alertStream{query}"
        connection = await self.open("GET", target, b"", (await self.signer()).header("GET", target))
        await self.world.sleep(0.1)
        return connection

    async def search(self, **conditions):
        usual = {"searchID": "1", "searchResultPosition": 0, "maxResults": 30, "major": 0, "minor": 0}
        given = {key: value for key, value in (usual | conditions).items() if value is not ...}
        return await self.ask("POST", EVENTS, {"AcsEventCond": given})

    async def found(self, key="serialNo", **conditions):
        return [row.get(key) for row in (await self.search(**conditions)).json["AcsEvent"].get("InfoList", [])]

    async def put_time(self, **fields):
        return await self.ask("PUT", TIME, f"<Time>{''.join(f'<{k}>{v}</{k}>' for k, v in fields.items())}</Time>")

    def punch(self, user, **details):
        punch_at(self.station, self.world.now(), user, **details)

    def step_clock(self, seconds):
        self.terminal.set_screen(self.terminal.clock.screen() + seconds, "person")

    def reader(self, reader_type=HikvisionReader, **changes):
        config = TerminalConfig.model_validate(self.stage.site()["terminals"][0] | changes)
        return reader_type(config, self.world.network, 10, standard_parts)


def at_gate(test, terminal="", office=""):
    """Awaits `test(gate)`. `terminal` is more of the terminal's keys, in YAML's flow style."""
    body = f"{office}\nterminals:\n  gate: {{kind: hikvision, serial: DS1, {terminal}}}\n"
    return on_stage(body, lambda stage: test(Gate(stage)))


def gate_test(terminal="", office=""):
    """Makes a test of a coroutine that takes a gate."""

    def decorate(test):
        def run():
            at_gate(test, terminal, office)

        return run

    return decorate
