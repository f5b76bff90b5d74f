"""Faults on the platform, on terminals that serve HTTP, and on terminals that dial out."""

import asyncio
import json
import re

import pytest

from punchbench.network.interface import LOOPBACK, Address
from punchbench.wire import platform_api as api
from punchbench.wire.signing import parse_http_date
from support.faults import WORLDS, Peer, arm, dial, step, until

OFFICE = "terminals: {gate: {kind: zkteco}}"
PUSHER = "terminals: {gate: {kind: push_terminal, firmware: {keepalive: 0s}}}"
pytestmark = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


def post(stage, user, *, chunked=False):
    punch = {"terminal": stage.stations["gate"].unit.serial, "user": user, "time": "2026-10-29 10:59:00"}
    body = json.dumps({"punches": [punch]})
    rest = (
        f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"
        if chunked
        else f"Content-Length: {len(body)}\r\n\r\n{body}"
    )
    token = stage.platform.config.token
    return f"POST {api.PUNCHES} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n{rest}".encode()


def statuses(peer):
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+)", peer.received)]


def stored(stage):
    return [row.user for row in stage.platform.rows()]


@pytest.mark.parametrize("chunked", [False, True], ids=["sized", "chunked"])
@pytest.mark.parametrize("size", [37, 10000], ids=["split", "pipelined"])
@pytest.mark.parametrize(
    ("do", "answers", "users"),
    [
        ("drop_request", [200, 200], "13"),
        ("drop_answer", [200, 200], "123"),
        ("busy", [200, 503], "1"),
        ("error", [200, 500], "1"),
    ],
)
def test_the_second_of_three_uploads_is_struck(world, chunked, size, do, answers, users):
    async def test(stage):
        peer = await dial(stage, "platform")
        await arm(stage, do, "platform", request="log", nth=2)
        stream = b"".join(post(stage, user, chunked=chunked) for user in "123")
        for start in range(0, len(stream), size):
            if not peer.transport.is_closing():
                peer.transport.write(stream[start : start + size])
                await asyncio.sleep(0.001)
        await until(lambda: len(statuses(peer)) == 2 and len(stored(stage)) == len(users))
        assert (statuses(peer), stored(stage)) == (answers, list(users))

    world(OFFICE, test)


def test_a_wrong_date_changes_that_header_of_one_answer(world):
    async def test(stage):
        peer = await dial(stage, "platform")
        await arm(stage, "wrong_date", "platform", by="-2h")
        peer.transport.write(post(stage, "1") + post(stage, "2"))
        await until(lambda: len(statuses(peer)) == 2)
        wrong, right = (parse_http_date(date.decode()) for date in re.findall(rb"Date: (.*?)\r", peer.received))
        assert (wrong - stage.world.start, right - stage.world.start) == (-7200, 0)

    world(OFFICE, test)


@pytest.mark.parametrize(
    ("crash", "answers", "users"),
    [
        ({"fault": {"of": "platform", "do": "crash_platform"}}, [], []),
        ({"fault": {"of": "platform", "do": "crash_platform", "when": "answer"}}, [200], ["1"]),
        ({"crash": {"of": "platform", "when": "before_commit"}}, [], []),
        ({"crash": {"of": "platform", "when": "after_commit"}}, [], ["1"]),
    ],
    ids=["at-request", "at-answer", "before-commit", "after-commit"],
)
def test_a_crashed_platform_says_and_stores_nothing_more_and_comes_back(world, crash, answers, users):
    async def test(stage):
        peer = await dial(stage, "platform")
        await asyncio.create_task(step(stage, **crash))
        peer.transport.write(post(stage, "1"))
        await until(lambda: peer.ending)
        await stage.world.held.join()
        assert (statuses(peer), stored(stage), stage.unfired) == (answers, users, {})
        peer = await dial(stage, "platform")
        peer.transport.write(post(stage, "2"))
        await until(lambda: statuses(peer))
        assert stored(stage) == [*users, "2"]

    world(OFFICE, test)


@pytest.mark.parametrize("kind", ["hikvision", "dahua"])
@pytest.mark.parametrize("do", ["busy", "error"])
def test_an_http_terminal_refuses_in_its_own_words(world, kind, do):
    async def test(stage):
        request = b"GET /ISAPI/System/time HTTP/1.1\r\nHost: x\r\n\r\n"
        simulator, peer = stage.stations["gate"].simulator, await dial(stage)
        await arm(stage, do, request="clock")
        peer.transport.write(request)
        await until(lambda: peer.reads)
        own = simulator.refusal(request, busy=do == "busy")
        assert peer.received.split(b"\r\n")[0] == own.split(b"\r\n")[0]
        assert peer.received.partition(b"\r\n\r\n")[2] == own.partition(b"\r\n\r\n")[2]
        assert not stage.unfired
        assert stage.stations["gate"].facts.contacts == 0

    world(f"terminals: {{gate: {{kind: {kind}}}}}", test)


class Acknowledger(Peer):
    def data_received(self, data):
        super().data_received(data)
        if data.endswith(b"\0"):
            number = re.findall(rb"<TransID>\d+</TransID>", self.received)[-1]
            self.transport.write(b'<?xml version="1.0"?><Message><Request>UploadedLog</Request>%s</Message>\0' % number)


async def pushed_to(stage):
    """The connections that the terminal makes."""
    peers = []

    def accept():
        peers.append(Acknowledger())
        return peers[-1]

    listener = await stage.world.network.listen(accept, Address(LOOPBACK, 0))
    stage.point_pushers({"push_terminal": listener.address})
    return peers


@pytest.mark.parametrize(("do", "copies"), [("drop_request", 1), ("drop_answer", 2)])
def test_a_push_terminal_resends_what_was_not_acknowledged(world, do, copies):
    async def test(stage):
        peers, simulator = await pushed_to(stage), stage.stations["gate"].simulator
        await arm(stage, do, request="TimeLog")
        await step(stage, punch={"user": "7"})
        await until(lambda: not stage.unfired)
        assert simulator.queued() == 1
        await stage.world.reach(60)
        async with asyncio.timeout(30):
            while simulator.queued():
                await stage.world.reach(stage.world.monotonic() + 0.01)
                await asyncio.sleep(0.01)
        assert b"".join(peer.received for peer in peers).count(b"<UserID>7<") == copies

    world(PUSHER, test)


def test_what_a_terminal_pushes_is_split_or_cut_on_its_way_out(world):
    async def test(stage):
        peers = await pushed_to(stage)
        await arm(stage, "split", request="log")
        await arm(stage, "cut", request="log", when="request", after=300)
        await step(stage, punch={"user": "7"})
        await until(lambda: peers and peers[0].ending)
        assert (len(peers[0].received), peers[0].ending) == (300, "closed")
        assert len(peers[0].reads) > 1

    world(PUSHER, test)
