"""One connector and one platform, as real processes, under 500 terminals. It reads /proc, so it needs Linux."""

import asyncio
import json
import os
import re
import resource
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from measuring import PUNCHBENCH, Figure, median_of, seconds_for

from punchbench.network.http_client import HttpClient
from punchbench.network.interface import LOOPBACK, Address
from punchbench.network.sockets import SocketNetwork, run_on_sockets
from punchbench.timebase.moments import DAY, HOUR, Instant, Wall, format_wall, midnight, to_datetime
from punchbench.timebase.zones import parse_zone
from punchbench.wire.push_terminal import messages
from punchbench.wire.push_terminal.firmware import PushTerminalFirmware

TERMINALS = 500
STAFF = 15  # at each terminal; everyone punches in and out once in a round
ROUNDS = 3
PATIENCE = 300
ZONE = "Asia/Kathmandu"
ACCESS = {"key": "throughput", "secret": "throughput-secret", "token": "throughput-token"}
POLLED = {"zkteco": TERMINALS - 2 * (TERMINALS // 3), "hikvision": TERMINALS // 3, "dahua": TERMINALS // 3}


class Daemon(NamedTuple):
    process: subprocess.Popen[bytes]
    log: Path

    def wait_for(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"gave up on {self.process.args!r}:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.01)
        return value

    def address(self) -> Address:
        port = self.wait_for(lambda: re.search(r"listening .*:(\d+)\n", self.log.read_text()))[1]
        return Address(LOOPBACK, int(port))

    def cpu(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def _daemon(folder: Path, command: str, config: dict[str, Any], *options: str) -> Iterator[Daemon]:
    file, log = folder / f"{command}.json", folder / f"{command}.log"
    file.write_text(json.dumps({"zone": ZONE} | config))
    with (
        log.open("wb") as output,
        subprocess.Popen([*PUNCHBENCH, command, str(file), *options], stdout=output, stderr=output) as process,
    ):
        try:
            yield Daemon(process, log)
        finally:
            process.terminate()


@contextmanager
def _site(serials: list[str], config: dict[str, Any]) -> Iterator[tuple[Daemon, Daemon, Callable[[], int]]]:
    """A platform that knows every terminal and person, a connector, and the count of punches that are attendance."""

    async def introduce(url: str) -> None:
        client, headers = (
            HttpClient(SocketNetwork(), url, timeout=PATIENCE),
            {"Authorization": f"Bearer {ACCESS['token']}"},
        )
        people = [{"code": str(code)} for code in range(1, TERMINALS * STAFF + 1)]
        for path, body in (("/api/claims", {"terminals": serials}), ("/api/employees", {"employees": people})):
            answer = await client.request("POST", path, json.dumps(body).encode(), headers)
            assert answer.status == 200, answer.body
        await client.close()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        platform = stack.enter_context(_daemon(folder, "platform", ACCESS | {"listen": f"{LOOPBACK}:0"}))
        url = f"http://{platform.address()}"
        run_on_sockets(introduce(url))
        database = stack.enter_context(closing(sqlite3.connect(folder / "platform.db")))
        connector = stack.enter_context(_daemon(folder, "connector", config | {"platform": ACCESS | {"url": url}}))
        yield platform, connector, lambda: database.execute("SELECT count(employee) FROM punches").fetchone()[0]


def _now() -> Wall:
    return parse_zone(ZONE).wall(Instant(time.time()))


def _frames(serial: str, first_user: int, day: Wall) -> list[tuple[bytes, int]]:
    frames, firmware = [], PushTerminalFirmware()
    for number in range(2 * STAFF):
        is_out, person = divmod(number, STAFF)
        user = first_user + person
        digits = to_datetime(day + (8 + 9 * is_out) * HOUR + user * 7919 % HOUR).timetuple()
        fields = dict(zip(messages.TIME_FIELDS, digits, strict=False))
        fields |= messages.punch_fields(firmware, str(user), "out" if is_out else "in", "finger", None)
        frames.append((messages.encode_message(firmware, serial, messages.TIME_LOG, number, fields), number))
    return frames


class _Pusher(asyncio.Protocol):
    """Sends frames that were made beforehand, each as soon as the last is acknowledged."""

    def __init__(self, frames: list[tuple[bytes, int]]) -> None:
        self._frames = iter(frames)
        self.done = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def send(self) -> None:
        frame, self._number = next(self._frames, (None, 0))
        if frame:
            self.transport.write(frame)
        else:
            self.done.set_result(None)

    def data_received(self, data: bytes) -> None:
        if data.endswith(b"UploadedLog</Request><TransID>%d</TransID></Message>\0" % self._number):
            self.send()
        else:
            self.done.set_exception(RuntimeError(f"not the acknowledgement: {data!r}"))


async def _push(address: Address, serials: list[str], day: Wall) -> float:
    pushers = [_Pusher(_frames(serial, index * STAFF + 1, day)) for index, serial in enumerate(serials)]
    for pusher in pushers:
        await SocketNetwork().dial(pusher, address)
    started = time.perf_counter()
    for pusher in pushers:
        pusher.send()
    await asyncio.wait_for(asyncio.gather(*(pusher.done for pusher in pushers)), PATIENCE)
    seconds = time.perf_counter() - started
    for pusher in pushers:
        pusher.transport.close()
    return seconds


def _commits_a_second() -> float:
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(f"{folder}/db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE punches (id)")
        return 300 / seconds_for(lambda: [db.execute("INSERT INTO punches VALUES (1)") for _ in range(300)])


def _pushed() -> Figure:
    serials, punches = [f"T{number:09}" for number in range(TERMINALS)], 2 * STAFF * TERMINALS
    with _site(serials, {"listen": {"push_terminal": f"{LOOPBACK}:0"}}) as (platform, connector, stored):
        address, rounds = connector.address(), []
        for number in range(ROUNDS):
            cpu = connector.cpu(), platform.cpu()
            seconds = run_on_sockets(_push(address, serials, midnight(_now()) - (ROUNDS - number) * DAY))
            assert stored() == (number + 1) * punches, "a punch was acknowledged and is not stored once"
            rounds.append((seconds, connector.cpu() - cpu[0], platform.cpu() - cpu[1]))
    seconds, connector_cpu, platform_cpu = (statistics.median(each) / punches for each in zip(*rounds, strict=True))
    return Figure(
        f"Punches pushed by {TERMINALS} terminals, each durable before its acknowledgement",
        f"{1 / seconds:,.0f} a second; CPU for each: connector {connector_cpu * 1e6:.0f} µs,"
        f" platform {platform_cpu * 1e6:.0f} µs",
        f"SQLite alone, a commit for each: {median_of(ROUNDS, _commits_a_second):,.0f} a second",
        "5,000 a second",
        1 / seconds >= 5000,
    )


def _poll_round(terminals: list[dict[str, Any]]) -> tuple[float, float]:
    with _site([each["serial"] for each in terminals], {"terminals": terminals}) as (_, connector, stored):
        connector.wait_for(lambda: "reading" in connector.log.read_text())
        cpu = connector.cpu()
        return seconds_for(lambda: connector.wait_for(lambda: stored() == TERMINALS)), connector.cpu() - cpu


def _polled() -> Figure:
    now = _now()
    log = {"older": {"punches": 200, "every": "1h"}, "history": [{"user": "1", "time": format_wall(now - 60)}]}
    fleets = {kind: {"kind": kind, "count": count, **log} for kind, count in POLLED.items()}
    scenario = {"start": format_wall(now), "duration": "1h", "terminals": fleets}
    with tempfile.TemporaryDirectory() as folder:
        ready = Path(folder) / "site.json"
        with _daemon(Path(folder), "serve", scenario, "--ready-file", str(ready), "--console-port", "0") as serve:
            serve.wait_for(ready.exists)
            terminals = [
                each | {"handover": format_wall(now - 600)} for each in json.loads(ready.read_text())["terminals"]
            ]
            rounds = [_poll_round(terminals) for _ in range(ROUNDS)]
    seconds, cpu = map(statistics.median, zip(*rounds, strict=True))
    return Figure(
        f"A poll of {TERMINALS} mixed terminals, logins included, until each one's new punch is stored",
        f"{seconds:.1f} s, with {cpu:.1f} s of connector CPU",
        target="within the minute between polls",
        met=seconds < 60,
    )


def measure() -> Iterator[Figure]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    yield _polled()
    yield _pushed()
