"""How soon `serve` answers, and what a large fleet costs. It reads /proc, so it needs Linux."""

import json
import os
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import NamedTuple, get_args

from measuring import PUNCHBENCH, Figure, launched, median_of, seconds_for, wait_until

from punchbench.wire.punches import Kind
from punchbench.wire.zkteco.packets import Code, encode_packet, frame

FLEET = 10_000
IDLE_SECONDS = 1
_KINDS = get_args(Kind)
_READ_A_REGISTER = bytes.fromhex("000100000006010300030001")
_MODBUS_FLEET = """
import asyncio, pathlib, sys
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

async def main():
    devices = (SimDevice(1, [SimData(0, datatype=DataType.REGISTERS)]) for _ in range(int(sys.argv[1])))
    servers = [ModbusTcpServer(device, address=("127.0.0.1", 0)) for device in devices]
    for server in servers:
        await server.serve_forever(background=True)
    pathlib.Path(sys.argv[2]).touch()
    await asyncio.Event().wait()

asyncio.run(main())
"""


class Cost(NamedTuple):
    ready: float
    resident_kib: float
    idle_cpu: float
    stop: float


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def _first_answer(command_for: Callable[[int], list[str]], request: bytes, folder: Path) -> float:
    def answers() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0 and bool(client.send(request) and client.recv(64))

    port = _free_port()
    command, started = command_for(port), time.perf_counter()
    with launched(command, folder) as process:
        wait_until(process, answers)
        return time.perf_counter() - started


def _modbus_command(port: int, folder: Path) -> list[str]:
    setup = json.loads(resources.files("pymodbus.server.simulator").joinpath("setup.json").read_text())
    setup["server_list"]["server"] |= {"host": "127.0.0.1", "port": port}
    (folder / "setup.json").write_text(json.dumps(setup))
    program = str(Path(sys.executable).with_name("pymodbus.simulator"))
    return [program, "--json_file", "setup.json", "--http_host", "127.0.0.1", "--http_port", "0"]


def _warm_median(take: Callable[[], float]) -> float:
    take()
    return median_of(7, take)


def _launch_figures(folder: Path) -> Iterator[Figure]:
    def serve(port: int) -> list[str]:
        return [*PUNCHBENCH, "serve", "zkteco", "--port", str(port)]

    def run(command: list[str]) -> None:
        with launched(command, folder) as process:
            process.wait()

    hello = frame(encode_packet(Code.CONNECT, 0, 0))
    ours = _warm_median(lambda: _first_answer(serve, hello, folder))
    theirs = _warm_median(lambda: _first_answer(lambda port: _modbus_command(port, folder), _READ_A_REGISTER, folder))
    work = "Launch to the first answer from `serve zkteco`"
    yield Figure(work, f"{ours * 1e3:.0f} ms", f"pymodbus.simulator {theirs * 1e3:.0f} ms", "400 ms", ours <= 0.4)
    ours = _warm_median(lambda: seconds_for(lambda: run([*PUNCHBENCH, "--help"])))
    theirs = _warm_median(lambda: seconds_for(lambda: run([_modbus_command(0, folder)[0], "--help"])))
    yield Figure("`--help`", f"{ours * 1e3:.0f} ms", f"pymodbus.simulator {theirs * 1e3:.0f} ms", "100 ms", ours <= 0.1)


def _cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _cost(command: list[str], folder: Path, idle_seconds: float) -> Cost:
    ready_file = folder / "ready"
    ready_file.unlink(missing_ok=True)
    started = time.perf_counter()
    with launched([*command, str(ready_file)], folder) as process:
        wait_until(process, ready_file.exists)
        ready = time.perf_counter() - started
        time.sleep(0.2)
        cpu = _cpu_seconds(process)
        time.sleep(idle_seconds)
        idle_cpu = _cpu_seconds(process) - cpu
        pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
        stopping = time.perf_counter()
    return Cost(ready, pages * resource.getpagesize() / 1024, idle_cpu, time.perf_counter() - stopping)


def _fleet_cost(command_for: Callable[[int], list[str]], folder: Path) -> tuple[Cost, float]:
    """The median cost of the fleet, and the KiB that each of its members adds to a handful's."""
    few = [_cost(command_for(len(_KINDS)), folder, 0) for _ in range(2)][-1]  # the first caches bytecode
    rounds = [_cost(command_for(FLEET), folder, IDLE_SECONDS) for _ in range(3)]
    cost = Cost(*map(statistics.median, zip(*rounds, strict=True)))
    return cost, (cost.resident_kib - few.resident_kib) / (FLEET - len(_KINDS))


def _fleet_figures(folder: Path) -> Iterator[Figure]:
    def serve(size: int) -> list[str]:
        terminals = {kind: {"kind": kind, "count": size // len(_KINDS)} for kind in _KINDS}
        scenario = {"zone": "Asia/Kathmandu", "start": "2026-10-29 11:00", "duration": "1h", "terminals": terminals}
        (folder / "fleet.yaml").write_text(json.dumps(scenario))
        return [*PUNCHBENCH, "serve", "fleet.yaml", "--ready-file"]

    ours, each = _fleet_cost(serve, folder)
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))  # pymodbus does not raise its own
    theirs, their_each = _fleet_cost(lambda size: [sys.executable, "-c", _MODBUS_FLEET, str(size)], folder)
    fleet = f"{FLEET:,} terminals of five kinds in one `serve`, with no server for the push kinds to dial: ready"
    yield Figure(fleet, f"{ours.ready:.2f} s", f"pymodbus {theirs.ready:.2f} s", "3 s", ours.ready <= 3)
    yield Figure("The same: memory for each", f"{each:.1f} KiB", f"pymodbus {their_each:.1f} KiB", "5 KiB", each <= 5)
    idle, their_idle = (f"{cost.idle_cpu * 1e3:.0f} ms" for cost in (ours, theirs))
    yield Figure(
        f"The same: CPU in {IDLE_SECONDS} s of idling", idle, f"pymodbus {their_idle}", "none", ours.idle_cpu == 0
    )
    yield Figure("The same: stopping", f"{ours.stop:.2f} s")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _launch_figures(Path(folder))
        yield from _fleet_figures(Path(folder))
