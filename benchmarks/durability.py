"""Kills the real connector and platform at random moments, and fills their disks, under a stream of punches.

Run `python benchmarks/durability.py` on Linux. It exits with 0 if every punch was stored once, at its time.
"""

import argparse
import asyncio
import itertools
import json
import random
import resource
import socket
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from measuring import PUNCHBENCH

from punchbench.network.http_client import HttpClient
from punchbench.network.interface import LOOPBACK, Address
from punchbench.scenarios.loader import scripts_from
from punchbench.scenarios.script import Cue
from punchbench.scenarios.steps import Punch
from punchbench.scenarios.yaml_file import YamlFile
from punchbench.stage.player import play
from punchbench.stage.stage import Stage
from punchbench.stage.worlds import SocketWorld
from punchbench.timebase.moments import format_wall

# The terminals that push pause less than real ones, so that they are busy when a daemon dies.
FIRMWARE = {
    "zkteco": {},
    "hikvision": {},
    "dahua": {},
    "push_terminal": {"resend": "1s", "record_gap": "0s"},
    "zkteco_adms": {"batch_gap": "0s"},
}
PUNCH_GAP = 0.05
PEOPLE = 100
PATIENCE = 180  # seconds for any one thing to happen on a loaded machine
DISK_ERROR = "disk I/O error"
ACCESS = {"key": "durability", "secret": "durability-secret", "token": "durability-token"}


async def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        await asyncio.sleep(0.02)


def lasting_address():
    """Below the ports that the system hands out, so that it stays free while its daemon is down."""
    while True:
        address = Address(LOOPBACK, random.randrange(20000, 32000))
        with closing(socket.socket()) as probe, suppress(OSError):
            probe.bind(address)
            return address


class Daemon:
    def __init__(self, name, folder, config, database, greeting):
        self.name = name
        self._file = folder / f"{name}.json"
        self._file.write_text(json.dumps(config))
        self._journal = folder / f"{database}-wal"
        self._greeting = greeting
        self._process = None
        self.output = []

    async def start(self):
        self._is_up = False
        self._process = await asyncio.create_subprocess_exec(
            *PUNCHBENCH, self.name, self._file, stderr=asyncio.subprocess.PIPE
        )
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self._process.stderr:
            self.output.append(line.decode(errors="replace").rstrip())
            self._is_up |= self._greeting in self.output[-1]

    def check_alive(self):
        if self._process.returncode is not None:
            raise RuntimeError(f"the {self.name} ended by itself:\n" + "\n".join(self.output[-30:]))

    def is_up(self):
        self.check_alive()
        return self._is_up

    async def kill(self):
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()
            await self._reading

    def leave_room(self, room):
        """Lets its database's journal grow by that many bytes. With 0 no write succeeds; with None, any."""
        limit = resource.RLIM_INFINITY if room is None else room and self._journal.stat().st_size + room
        resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))


def tally(made, stored):
    """Both are lists of (terminal, user, time)."""
    made, stored = set(made), Counter(stored)
    return {
        "punches": len(made),
        "lost": len(made - stored.keys()),
        "duplicated": sum(stored[punch] > 1 for punch in made),
        "shifted or invented": len(stored.keys() - made),
    }


class Trial:
    def __init__(self, folder, kinds, seed):
        terminals = {kind: {"kind": kind, "firmware": FIRMWARE[kind]} for kind in kinds}
        start = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())
        scenario = {"zone": "UTC", "start": start, "duration": "1d", "terminals": terminals}
        script = scripts_from(YamlFile("durability.yaml", json.dumps(scenario).encode()), "durability")[0]
        self.stage = Stage(script, SocketWorld(script.start))
        self.folder = folder
        self.chance = random.Random(seed)
        self.daemons = []
        self.counts = Counter()

    async def _set_up(self):
        stage, address = self.stage, lasting_address()
        stage.world.set_speed(1)
        await stage.open_terminals()
        stage.point_pushers({unit.kind: lasting_address() for unit in stage.script.units.values() if unit.pushes})
        platform = {"zone": "UTC", "listen": str(address), **ACCESS}
        connector = stage.site() | {"platform": {"url": f"http://{address}", **ACCESS}, "poll": "250ms"}
        self.daemons = self.platform, self.connector = (
            Daemon("platform", self.folder, platform, "platform.db", "listening on"),
            Daemon("connector", self.folder, connector, "spool.db", "terminals every"),
        )
        self._http = HttpClient(stage.world.network, f"http://{address}", timeout=PATIENCE)
        for daemon in self.daemons:
            await daemon.start()
            await until(daemon.is_up, f"the {daemon.name} to start")

    async def _punch_all_day(self):
        for number in itertools.count():
            for name in self.stage.stations:
                punch = Punch(terminal=name, user=str(1 + number % PEOPLE))
                await play(self.stage, Cue(0, "punch", punch))
                await asyncio.sleep(self.chance.expovariate(1 / PUNCH_GAP))

    def _is_working(self):
        return self.platform.is_up() and self.connector.is_up()

    async def _until_logged(self, text):
        seen = len(self.connector.output)
        await until(
            lambda: self._is_working() and any(text in line for line in self.connector.output[seen:]),
            f"the connector to log {text!r}",
        )

    async def _kill_at_random(self, daemon):
        """Mostly while punches flow; now and then at once, which catches a daemon starting and recovering."""
        if self.chance.random() < 0.8:
            await self._until_logged("sent ")
        await asyncio.sleep(self.chance.uniform(0, 0.5))
        daemon.check_alive()
        await daemon.kill()
        self.counts[f"kills of the {daemon.name}"] += 1
        await daemon.start()

    async def _fill_disk(self, daemon):
        await self._until_logged("sent ")
        complaint = asyncio.create_task(self._until_logged(DISK_ERROR))
        daemon.leave_room(self.chance.randrange(1, 20000))  # so that a write stops halfway
        await asyncio.sleep(0.5)
        daemon.leave_room(0)
        await asyncio.gather(complaint, asyncio.sleep(1))
        daemon.leave_room(None)
        self.counts[f"full disks of the {daemon.name}"] += 1
        await self._until_logged("sent ")

    async def _tally(self):
        answer = await self._http.request("GET", "/api/punches", headers={"Authorization": f"Bearer {ACCESS['token']}"})
        if answer.status != 200:
            raise RuntimeError(f"the platform answered {answer.status}: {answer.body.decode()}")
        units = self.stage.script.units
        return tally(
            [(units[made.terminal].serial, made.user, format_wall(made.screen)) for made in self.stage.history.punches],
            [(row["terminal"], row["user"], row["time"]) for row in json.loads(answer.body)["punches"]],
        )

    async def _settle(self):
        """Waits for as long as missing punches keep arriving."""
        await until(self._is_working, "both daemons to start")
        outcome, deadline = await self._tally(), time.monotonic() + PATIENCE
        while outcome["lost"] and time.monotonic() < deadline:
            await asyncio.sleep(1)
            before, outcome = outcome, await self._tally()
            if outcome["lost"] < before["lost"]:
                deadline = time.monotonic() + PATIENCE
        await asyncio.sleep(2)  # for a late repeat
        return await self._tally()

    async def run(self, kills):
        try:
            await self._set_up()
            facts = self.stage.history.terminals.values()
            await until(lambda: all(each.contacts > 3 for each in facts if each.polled), "the first reads")
            punching = asyncio.create_task(self._punch_all_day())
            victims = [self.daemons[number % 2] for number in range(kills)]
            self.chance.shuffle(victims)
            for number, victim in enumerate(victims):
                if number % 50 == 0:
                    for daemon in self.daemons:
                        await self._fill_disk(daemon)
                await self._kill_at_random(victim)
                print(f"{number + 1} of {kills} kills", file=sys.stderr)
            punching.cancel()
            return dict(self.counts) | await self._settle()
        finally:
            for daemon in self.daemons:
                await daemon.kill()
            if self.daemons:
                await self._http.close()
            await self.stage.close()


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--kinds", nargs="+", choices=FIRMWARE, default=list(FIRMWARE))
    options = parser.parse_args()
    print(f"seed {options.seed}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        outcome = await Trial(Path(folder), options.kinds, options.seed).run(options.kills)
    print(json.dumps(outcome, indent=1))
    return int(any(outcome[fate] for fate in ("lost", "duplicated", "shifted or invented")))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
