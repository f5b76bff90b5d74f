"""One page of a Hikvision event search, in a full log and in a small one. The endpoint is timed without HTTP."""

import itertools
import json
import statistics
import time

from measuring import Figure
from yarl import URL

from punchbench.network.sockets import SocketNetwork
from punchbench.simulators.hikvision.calls import Call
from punchbench.simulators.hikvision.search import search
from punchbench.simulators.hikvision.simulator import HikvisionSimulator
from punchbench.simulators.log import Log, Record
from punchbench.simulators.screen import TerminalClock
from punchbench.simulators.terminal import Terminal
from punchbench.timebase.clock import SystemClock
from punchbench.timebase.moments import HOUR, wall_of
from punchbench.timebase.zones import RuleZone
from punchbench.wire.hikvision.firmware import HikvisionFirmware
from punchbench.wire.hikvision.times import format_time

SMALL, FULL = 1000, 150_000
START, OFFSET = wall_of(2026, 1, 1), 8 * HOUR
ROUNDS = 400
SEARCH_IDS = itertools.count()  # a page that is the same as the last one is not printed again


def terminal_with(events):
    """A punch a minute, by three methods. A quarter of the way in, the clock is set back an hour."""
    clock = SystemClock()
    terminal = Terminal("gate", "DS1", "", clock, TerminalClock(clock, RuleZone(OFFSET)), Log(FULL))
    device = HikvisionSimulator(terminal, HikvisionFirmware(), SocketNetwork())
    for n in range(events):
        stamp = START + 60 * n - HOUR * (n > events // 4)
        device.write(Record(stamp, OFFSET, str(n % 7), method=("face", "finger", "card")[n % 3]))
    return device


def searches(events):
    middle = {"searchResultPosition": events // 10}
    return {
        "a time window": middle | {"startTime": format_time(START + 6 * events, OFFSET)},
        "a major and minor": middle | {"major": 5, "minor": 75},
        "a serial range": middle | {"beginSerialNo": events // 2, "endSerialNo": events},
        "a serial range across a clock change": middle | {"beginSerialNo": 10, "endSerialNo": events},
    }


def cost_of(device, conditions):
    usual = {"searchID": str(next(SEARCH_IDS)), "maxResults": 30, "major": 0, "minor": 0}
    call = Call("", URL(), json.dumps({"AcsEventCond": usual | conditions}).encode())
    started = time.perf_counter()
    reply = search(device, call)
    seconds = time.perf_counter() - started
    assert b'"numOfMatches":\t30' in reply.body
    return seconds


def measure():
    devices = {events: terminal_with(events) for events in (SMALL, FULL)}
    for name in searches(SMALL):
        rounds = [
            [cost_of(device, searches(events)[name]) for events, device in devices.items()] for _ in range(ROUNDS)
        ]
        small, full = map(statistics.median, zip(*rounds, strict=True))
        yield Figure(
            f"A page of events by {name}, in a log of {FULL:,}",
            f"{full * 1e6:.0f} µs; the first of all, which may build an index, {rounds[0][1] * 1e3:.1f} ms",
            f"{small * 1e6:.0f} µs in a log of {SMALL:,}",
            "at most 2x",
            full <= 2 * small,
        )
