"""Simulators on a bench, with a person who punches when the probe asks."""

import asyncio
import json
from dataclasses import dataclass, field

from punchbench.conformance.firmware.findings import Findings
from punchbench.conformance.firmware.plan import Plan
from punchbench.conformance.firmware.probe import probe, result_of
from punchbench.network.interface import LOOPBACK, Address, parse_address
from punchbench.stage.stage import Stage
from punchbench.stage.worlds import PcClock, SocketWorld, run_virtual
from support import punch_at, script_of

KINDS = ("zkteco", "hikvision", "dahua", "push_terminal", "zkteco_adms")
EVERYTHING = {"allow_writes": True, "punch": "always"}
_HISTORY = [
    {"user": "101", "time": "2026-07-02 09:00", "direction": "in"},
    {"user": "102", "time": "2026-07-02 09:10", "direction": "in"},
    {"user": "101", "time": "2026-07-02 17:30", "direction": "out"},
]


class WatchedClock(PcClock):
    """Knows whether the probe is waiting for time to pass."""

    def __init__(self, world):
        super().__init__(world, 0)
        self.is_waited_on = False
        self.waits = 0

    async def sleep(self, seconds, unless=None):
        self.is_waited_on, self.waits = True, self.waits + 1
        try:
            await super().sleep(seconds, unless)
        finally:
            self.is_waited_on = False


@dataclass
class Bench:
    kind: str
    terminal: dict = field(default_factory=dict)  # as in a scenario file
    options: dict = field(default_factory=dict)  # of the plan
    prepare: object = None  # called with the bench before the probe starts
    idle: float = 0  # how long the terminal has been on
    said: list = field(default_factory=list)
    kept: list = field(default_factory=list)

    def script(self):
        terminal = {"kind": self.kind, "history": _HISTORY, **self.terminal}
        return script_of(f"start: 2026-07-03 09:00\nterminals: {json.dumps({'gate': terminal})}")

    async def set_up(self, world):
        self.world, self.stage = world, Stage(self.script(), world)
        self.station = self.stage.stations["gate"]
        self.clock = WatchedClock(world)
        if self.prepare:
            self.prepare(self)
        await self.stage.open_terminals()
        plan = {
            "kind": self.kind,
            "address": self.station.address or Address(LOOPBACK, 0),
            "password": self.station.unit.password,
            "zone": self.stage.script.scenario.zone,
            "say": self.hear,
            "keep": self.kept.append,
        }
        self.findings = Findings(Plan(network=world.network, clock=self.clock, **plan | self.options))

    @property
    def simulator(self):
        return self.station.simulator

    def hear(self, text):
        self.said.append(text)
        if text.startswith("Listening on "):
            self.simulator.push_to(parse_address(text.split()[2].removesuffix(".")))
        elif text.startswith("Punch now"):
            self.world.call_later(2, self.punch)

    def punch(self, user="103", direction="in"):
        punch_at(self.station, self.world.now(), user, direction=direction, method="face")

    async def probe(self):
        if self.idle:
            await self.clock.sleep(self.idle)
        await probe(self.findings)

    def run(self, main=None):
        """In the virtual world. `main` is awaited with the bench in place of a plain probe."""

        async def on_bench(world):
            await self.set_up(world)
            try:
                await (main or Bench.probe)(self)
            finally:
                await self.stage.close()

        run_virtual(self.script().start, on_bench)
        return self

    @property
    def result(self):
        return result_of(self.findings)

    def outcomes(self, ok):
        return {check.id for check in self.findings.all_checks() if check.ok is ok}


def on_sockets(benches, pause=0):
    """Probes them all at once. Time moves only while every probe waits for it, so load changes no measurement.

    `pause` is the wire time to allow after each step, for a terminal that paces its writes.
    """

    async def main():
        world = SocketWorld(benches[0].script().start)
        for bench in benches:
            await bench.set_up(world)
        tasks = [asyncio.ensure_future(bench.probe()) for bench in benches]

        async def quiet():
            for _ in range(4 if pause else 0):
                await asyncio.sleep(pause)
            waits = None
            while waits != (waits := sum(bench.clock.waits for bench in benches)):
                for _ in range(40):  # loopback delivers at once, so an exchange takes a few turns of the loop
                    await asyncio.sleep(0)
                while not all(
                    task.done() or bench.clock.is_waited_on for task, bench in zip(tasks, benches, strict=True)
                ):
                    waits = None
                    await asyncio.sleep(0.005)

        try:
            async with asyncio.timeout(300):
                while await quiet() or not all(task.done() for task in tasks):
                    await world.step_to(world.monotonic() + 5, quiet)
                await asyncio.gather(*tasks)
        finally:
            for bench in benches:
                await bench.stage.close()

    asyncio.run(main())
    return benches


def defect(**methods):
    """A `prepare` that makes the simulator a subclass with these methods."""

    def prepare(bench):
        sound = type(bench.simulator)
        bench.simulator.__class__ = type("Defective", (sound,), {"__slots__": (), "sound": sound, **methods})

    return prepare
