"""Scripted servers for the terminals that dial out, and scripted terminals for the connector's listeners."""

import asyncio

from punchbench.conformance.targets.reference import ReferenceConnector
from punchbench.network.interface import LOOPBACK, Address
from punchbench.network.line import Line
from support import on_stage, punch_at


class _Call(asyncio.Protocol):
    def __init__(self, server):
        self.server = server

    def connection_made(self, transport):
        self.transport = transport
        self.server.connections += 1

    def data_received(self, data):
        self.server.writes.append((round(self.server.stage.world.monotonic(), 2), data))
        self.transport.write(self.server.answer(data) or b"")


class Scene:
    """One terminal and a server that gives `answer(data)` to each of its writes."""

    def __init__(self, stage, answer):
        self.stage, self.answer = stage, answer
        self.station = stage.stations["gate"]
        self.simulator, self.terminal = self.station.simulator, self.station.terminal
        self.writes, self.connections = [], 0

    async def start(self):
        listener = await self.stage.world.network.listen(lambda: _Call(self), Address(LOOPBACK, 0))
        self.simulator.push_to(listener.address)

    def punch(self, user="207", **details):
        punch_at(self.station, self.stage.world.now(), user, **details)

    def sent(self, part):
        return [data for _, data in self.writes if part in data]

    def times(self, part):
        return [at for at, data in self.writes if part in data]


def with_server(terminal, answer, test, office=""):
    async def main(stage):
        scene = Scene(stage, answer)
        await scene.start()
        return await test(scene)

    return on_stage(f"{office}\nterminals: {{gate: {terminal}}}", main)


def with_connector(kind, test, office=""):
    """Awaits `test(stage, dial)`. The scenario's own terminal is switched off, so the test is the only caller."""

    async def main(stage):
        stage.connector = connector = ReferenceConnector(stage, ())
        await connector.start()
        await stage.stations["gate"].simulator.close()

        async def dial(data=b""):
            line = Line()
            await stage.world.network.dial(line, connector.config.listen[kind])
            line.write(data)
            return line

        try:
            return await test(stage, dial)
        finally:
            await connector.stop()
            connector.close()

    return on_stage(f"{office}\nterminals: {{gate: {{kind: {kind}, serial: T990000042}}}}", main)


def stored(stage):
    return [(row.user, row.direction) for row in stage.platform.rows()]
