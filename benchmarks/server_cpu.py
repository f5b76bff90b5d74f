"""The CPU that `serve` spends on one small request. It reads /proc, so it needs Linux.

Each baseline is a process of its own on the same event loop as `serve`, and is asked by the same blocking client.
"""

import re
import socket
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from measuring import Figure, served

from punchbench.wire.digest import DigestSigner, parse_digest
from punchbench.wire.zkteco.packets import Code, decode_packet, encode_packet, frame

ROUNDS, REQUESTS = 9, 1000
SMALL_LOG, FULL_LOG = 1000, 150_000
_SITE = f"""
terminals:
  zkteco: {{kind: zkteco}}
  hikvision: {{kind: hikvision}}
  dahua: {{kind: dahua}}
  small: {{kind: dahua, older: {{punches: {SMALL_LOG}, every: 1m}}}}
  full: {{kind: dahua, capacity: {FULL_LOG}, older: {{punches: {FULL_LOG}, every: 1m}}}}
"""
_TEN_HOURS_AGO = 1793235600
_SEARCH = f"/cgi-bin/recordFinder.cgi?action=find&name=AccessControlCardRec&StartTime={_TEN_HOURS_AGO}&count=30"
_CLOCK_READS = {
    "hikvision": ("an ISAPI", "/ISAPI/System/time"),
    "dahua": ("a Dahua", "/cgi-bin/global.cgi?action=getCurrentTime"),
}
_READ_A_REGISTER = bytes.fromhex("000100000006010300030001")
_MODBUS = """
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

async def listen():
    device = SimDevice(1, [SimData(0, count=10, datatype=DataType.REGISTERS)])
    server = ModbusTcpServer(device, address=("127.0.0.1", 0))
    await server.serve_forever(background=True)
    return server.transport
"""
_AIOHTTP = """
from aiohttp import web

async def answer(request):
    response = web.Response(body=b"2026-10-29 11:00:00")
    if request.path == "/closing":
        response.force_close()
    return response

async def listen():
    return await asyncio.get_running_loop().create_server(web.Server(answer, access_log=None), "127.0.0.1", 0)
"""
_ANNOUNCE = """
import asyncio, uvloop

async def main():
    print((await listen()).sockets[0].getsockname()[1], flush=True)
    await asyncio.Event().wait()

uvloop.run(main())
"""

Asker = tuple[int, Callable[[], object]]  # a server's process id, and what makes one request of it


class _HttpAsker:
    """Keeps its connection and its nonce for as long as the server lets it."""

    def __init__(self, port: int, target: str, password: str = "") -> None:
        self._port, self._target, self._password = port, target, password
        self._signer = None if password else DigestSigner("admin", "", {})  # a baseline gets as many bytes
        self._line: socket.socket | None = None
        self.is_closed_on = False

    def __call__(self) -> None:
        for _ in range(3):
            head = self._exchange()
            if head.startswith("HTTP/1.1 200"):
                return
            challenge = parse_digest(head.partition("WWW-Authenticate: ")[2].partition("\r\n")[0])
            self._signer = DigestSigner("admin", self._password, challenge) if challenge else None
        raise RuntimeError(head)

    def _exchange(self) -> str:
        line = self._line = self._line or socket.create_connection(("127.0.0.1", self._port))
        signature = f"Authorization: {self._signer.header('GET', self._target)}\r\n" if self._signer else ""
        line.sendall(f"GET {self._target} HTTP/1.1\r\nHost: gate\r\n{signature}\r\n".encode())
        head, _, body = line.recv(65536).decode().partition("\r\n\r\n")
        missing = int(re.findall(r"(?i)content-length: (\d+)", head)[0]) - len(body)
        if missing:
            line.recv(missing, socket.MSG_WAITALL)
        self.is_closed_on = "connection: close" in head.lower()
        if self.is_closed_on:
            line.recv(1)
            line.close()
            self._line = None
        return head


def _binary_asker(line: socket.socket, request: bytes, is_good: Callable[[bytes], bool]) -> Callable[[], None]:
    def ask() -> None:
        line.sendall(request)
        if not is_good(answer := line.recv(1024)):
            raise RuntimeError(f"a bad answer: {answer.hex()}")

    return ask


def _zkteco_asker(port: int) -> Callable[[], None]:
    line = socket.create_connection(("127.0.0.1", port))
    line.sendall(frame(encode_packet(Code.CONNECT, 0, 0)))
    request = frame(encode_packet(Code.GET_TIME, decode_packet(line.recv(1024)[8:]).session, 1))
    return _binary_asker(line, request, lambda answer: decode_packet(answer[8:]).code == Code.OK)


def _microseconds(process: int, ask: Callable[[], object]) -> float:
    def spent() -> int:
        return int(Path(f"/proc/{process}/schedstat").read_text().split()[0])

    before = spent()
    for _ in range(REQUESTS):
        ask()
    return (spent() - before) / REQUESTS / 1000


def _compared(work: str, ours: Asker, baseline: Asker, what: str, limit: float) -> Figure:
    rounds = [(_microseconds(*ours), _microseconds(*baseline)) for _ in range(ROUNDS)]
    cost, usual = map(statistics.median, zip(*rounds, strict=True))
    measured = f"{cost:.0f} µs, {cost / usual:.2f}x"
    return Figure(
        f"Server CPU for {work}", measured, f"{usual:.0f} µs {what}", f"at most {limit}x", cost <= limit * usual
    )


def _baseline(stack: ExitStack, source: str) -> tuple[int, int]:
    process = stack.enter_context(subprocess.Popen([sys.executable, "-c", source + _ANNOUNCE], stdout=subprocess.PIPE))
    stack.callback(process.terminate)
    return process.pid, int(process.stdout.readline())


def measure() -> Iterator[Figure]:
    with ExitStack() as stack:
        (serve, site), (modbus, modbus_port) = stack.enter_context(served(_SITE)), _baseline(stack, _MODBUS)
        bare, bare_port = _baseline(stack, _AIOHTTP)

        line = socket.create_connection(("127.0.0.1", modbus_port))
        register = _binary_asker(line, _READ_A_REGISTER, lambda answer: answer[7] == _READ_A_REGISTER[7])
        ours = _zkteco_asker(site["zkteco"]["port"])
        yield _compared("a small ZKTeco request", (serve, ours), (modbus, register), "for pymodbus", 0.5)

        for kind, (name, target) in _CLOCK_READS.items():
            clock = _HttpAsker(site[kind]["port"], target, site[kind]["password"])
            clock()
            alike = _HttpAsker(bare_port, "/closing" if clock.is_closed_on else "/")
            what = f"for bare aiohttp, {'a connection each' if clock.is_closed_on else 'on a kept connection'}"
            yield _compared(f"{name} clock read, with digest", (serve, clock), (bare, alike), what, 1.5)

        full, small = (_HttpAsker(site[log]["port"], _SEARCH, site[log]["password"]) for log in ("full", "small"))
        work = f"30 rows of a Dahua search in a log of {FULL_LOG:,}"
        yield _compared(work, (serve, full), (serve, small), f"in a log of {SMALL_LOG:,}", 2)
