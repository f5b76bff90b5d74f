"""Each fault, as a bare client of a ZKTeco sees it."""

import asyncio

import pytest

from punchbench.wire.zkteco.packets import Code
from punchbench.wire.zkteco.tables import decode_counts
from support.faults import WORLDS, ZkPeer, arm, until

TCP = "terminals: {gate: {kind: zkteco, older: {punches: 100}, firmware: {pacing: 2ms}}}"
UDP = "terminals: {gate: {kind: zkteco, older: {punches: 100}, firmware: {pacing: 2ms, transports: udp}}}"
on_both = pytest.mark.parametrize("office", [TCP, UDP], ids=["tcp", "udp"])
pytestmark = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


def replies(peer):
    return [packet.reply for packet in peer.packets]


@on_both
@pytest.mark.parametrize(("do", "transfers"), [("drop_request", 0), ("drop_answer", 1)])
def test_a_dropped_request_is_not_carried_out_but_one_with_a_dropped_answer_is(world, office, do, transfers):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, do, request="log")
        peer.send(Code.READ_LOG)
        await peer.ask(Code.GET_TIME)
        assert replies(peer) == [3]
        assert stage.stations["gate"].facts.transfers == transfers
        assert not stage.unfired

    world(office, test)


@on_both
@pytest.mark.parametrize(("do", "code"), [("busy", Code.RETRY), ("error", Code.ERROR)])
def test_only_the_chosen_requests_are_counted_and_refused(world, office, do, code):
    async def test(stage):
        await arm(stage, do, request="GET_time", nth=2, times=2)
        peer, seen = await ZkPeer.connect(stage), []
        for _ in range(4):
            assert (await peer.ask(Code.COUNTS)).code == Code.OK
            seen.append(((await peer.ask(Code.GET_TIME)).code, bool(stage.unfired)))
        assert seen == [(Code.OK, True), (code, False), (code, False), (Code.OK, False)]

    world(office, test)


@pytest.mark.parametrize("size", [1, 5, 1000], ids=["bytewise", "across-frames", "pipelined"])
def test_requests_are_counted_however_they_arrive(world, size):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "drop_answer", request="clock", nth=2)
        stream = b"".join(map(peer.request, (Code.GET_TIME, Code.COUNTS, Code.GET_TIME, Code.GET_TIME)))
        for start in range(0, len(stream), size):
            peer.transport.write(stream[start : start + size])
            await asyncio.sleep(0.001)
        await peer.answer()
        assert replies(peer) == [2, 3, 5]

    world(TCP, test)


def test_a_paced_answer_is_told_from_the_one_that_was_asked_for_behind_it(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "drop_answer", request="log", nth=2)
        peer.transport.write(b"".join(map(peer.request, (Code.READ_LOG, Code.READ_LOG, Code.GET_TIME))))
        await peer.answer()
        assert replies(peer) == [2, 2, 2, 4]

    world(TCP, test)


@on_both
def test_a_delay_holds_the_answer_and_what_follows_it(world, office):
    async def test(stage):
        peer, loop = await ZkPeer.connect(stage), asyncio.get_running_loop()
        await arm(stage, "delay", **{"for": "100ms"})
        asked = loop.time()
        peer.send(Code.COUNTS)
        await peer.ask(Code.GET_TIME)
        assert loop.time() - asked >= 0.09
        assert replies(peer) == [2, 3]

    world(office, test)


@pytest.mark.parametrize(("do", "ending"), [("cut", "closed"), ("reset", "reset")])
def test_the_connection_ends_after_so_many_bytes_of_the_answer(world, do, ending):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, do, after=1000, when="answer")
        await peer.ask(Code.COUNTS)
        assert stage.unfired, "an answer that is too short leaves the fault armed"
        peer.reads.clear()
        peer.send(Code.READ_LOG)
        await until(lambda: peer.ending)
        assert peer.ending == ending
        assert len(peer.received) == 1000 or (do == "reset" and not stage.world.is_virtual)  # a reset may discard them
        assert not stage.stations["gate"].simulator.clients

    world(TCP, test)


def test_a_reset_keeps_the_request_from_the_terminal(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "reset")
        peer.send(Code.CLEAR_LOG)
        await until(lambda: peer.ending)
        assert (peer.ending, peer.received) == ("reset", b"")
        assert len(stage.stations["gate"].terminal.log.records) == 100

    world(TCP, test)


def test_a_stalled_connection_stays_open_and_silent_while_new_ones_work(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "stall", request="count", after=10)
        peer.send(Code.COUNTS)
        await until(lambda: peer.reads)
        stage.lift_faults()
        peer.send(Code.GET_TIME)
        await (await ZkPeer.connect(stage)).ask(Code.GET_TIME)
        assert (len(peer.received), peer.ending) == (10, None)
        peer.transport.close()
        await until(lambda: len(stage.stations["gate"].simulator.clients) == 1)

    world(TCP, test)


def test_split_and_merged_writes_carry_the_same_bytes(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)

        async def read_log():
            peer.reads.clear()
            await peer.ask(Code.READ_LOG)
            return len(peer.reads), [(packet.code, packet.data) for packet in peer.packets]

        _, whole = await read_log()
        await arm(stage, "split", pieces=5)
        reads, split = await read_log()
        assert reads == 15 if stage.world.is_virtual else reads > 3
        await arm(stage, "merge")
        assert await read_log() == (1, whole)
        assert split == whole
        assert not stage.unfired
        assert not stage.history.spans

    world(TCP, test)


@pytest.mark.parametrize(("do", "order"), [("lose", [0, 2, 3]), ("reorder", [0, 2, 1, 3])])
def test_one_datagram_of_a_burst_is_lost_or_late(world, do, order):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, do, request="log", packet=3)
        await peer.ask(Code.READ_LOG)
        assert [packet.session for packet in peer.packets if packet.code == Code.DATA] == order

    world(UDP, test)


def test_a_lone_datagram_cannot_be_reordered_and_still_arrives(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "reorder")
        await peer.ask(Code.GET_TIME)
        assert stage.unfired

    world(UDP, test)


@pytest.mark.parametrize(("when", "counted"), [("request", 101), ("answer", 100)])
def test_a_punch_lands_just_before_or_after_the_terminal_answers(world, when, counted):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "punch", request="count", user="7", when=when)
        assert decode_counts((await peer.ask(Code.COUNTS)).data).records == counted
        assert decode_counts((await peer.ask(Code.COUNTS)).data).records == 101
        assert stage.history.punches[-1].user == "7"

    world(TCP, test)


def test_someone_who_finds_the_terminal_disabled_for_the_read_punches_afterwards(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "punch", request="log", user="7")
        for code in (Code.DISABLE, Code.READ_LOG, Code.ENABLE):
            await peer.ask(code)
        assert len(stage.history.punches) == 100
        await stage.world.reach(60)
        assert (len(stage.history.punches), stage.stations["gate"].facts.turned_away) == (101, 0)

    world(TCP, test)


def test_faults_on_one_request_all_happen(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "punch", user="7")
        await arm(stage, "split")
        await arm(stage, "cut", after=50)
        peer.send(Code.COUNTS)
        await until(lambda: peer.ending)
        assert (len(peer.received), len(stage.history.punches), stage.unfired) == (50, 101, {})

    world(TCP, test)


def test_lifting_the_faults_disarms_them(world):
    async def test(stage):
        peer = await ZkPeer.connect(stage)
        await arm(stage, "error", times=1000)
        assert (await peer.ask(Code.GET_TIME)).code == Code.ERROR
        stage.lift_faults()
        assert (await peer.ask(Code.GET_TIME)).code == Code.OK

    world(TCP, test)
