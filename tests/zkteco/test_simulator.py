"""The ZKTeco's behaviour on the wire, and the reference reader against each of its switches."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.connector.clients.zkteco import ZktecoClient
from punchbench.connector.readers.reader import TerminalError
from punchbench.simulators.zkteco.session import Session
from punchbench.wire.zkteco.packets import Code, decode_packet, encode_packet
from support import on_stage, result_of


class AnyCommand(ZktecoClient):
    allowed = frozenset(Code)


async def session(stage, kind=AnyCommand, key=0):
    client = kind(stage.world.network, stage.stations["gate"].address, udp=False, timeout=5)
    await client.connect(key)
    return client


def gate(firmware="{}", more=""):
    return f"terminals: {{gate: {{kind: zkteco, firmware: {firmware}, older: {{punches: 2000}}, {more}}}}}"


@pytest.mark.parametrize(
    "switches",
    [
        "record_size: 8",
        "record_size: 8, time_last: true",
        "record_size: 16",
        "record_size: 49, record_number: running",
        "counts_size: 80",
        "counts_size: 112",
        "handshake: always_key",
        "transports: udp",
        "transports: tcp, second_client: refused",
        "packet_size: 1008, closing_id: junk",
        "pacing: 0s",
        "buffered_reads: false",
        "empty_log: error",
        "evict: 100",
    ],
)
def test_the_reference_reads_every_firmware(switches):
    result = result_of(
        gate(f"{{{switches}}}", "capacity: 2002")
        + """
steps:
  - {at: 2m, punch: {user: 7, direction: out, count: 6, users: 3, every: 50s}}
  - {at: 20m, wipe: {}}
  - {at: 30m, power_cut: {}}
  - {at: 31m, punch: {user: 8, direction: in}}
"""
    )
    assert (result.verdict, result.fates["stored"]) == ("passed", 7)


@pytest.mark.parametrize("code", [Code.SET_TIME, Code.CLEAR_LOG, Code.DISABLE, Code.WRITE_OPTION, Code.RESTART])
def test_the_reference_client_cannot_write(code):
    async def test(stage):
        with pytest.raises(TerminalError, match="only reads"):
            await (await session(stage, ZktecoClient)).ask(code)
        assert stage.history.events == []

    on_stage(gate(), test)


@pytest.mark.parametrize(("mode", "error"), [("silent", "stopped answering"), ("refused", "closed the connection")])
def test_a_second_client_waits_its_turn(mode, error):
    async def test(stage):
        first = await session(stage)
        with pytest.raises(TerminalError, match=error):
            await session(stage)
        first.close()
        assert await (await session(stage)).get(Code.GET_TIME)

    on_stage(gate(f"{{second_client: {mode}}}"), test)


def test_handshakes_that_go_no_further():
    async def encrypted(stage):
        with pytest.raises(TerminalError, match="6001"):
            await session(stage)

    async def keyed(stage):
        with pytest.raises(TerminalError, match="refused the comm key"):
            await session(stage, key=44)
        conversation = Session(stage.stations["gate"].simulator, udp=False)
        assert decode_packet(conversation.answer(encode_packet(Code.GET_TIME, 0, 0))[0]).code == Code.UNAUTHORISED

    on_stage(gate("{handshake: encrypted}"), encrypted)
    on_stage(gate(more="password: 45"), keyed)


@pytest.mark.parametrize(
    ("firmware", "seconds", "enabled"),
    [("{}", 0, False), ("{}", 30, True), ("{disable_ends: on_disconnect}", 0, True)],
)
def test_what_ends_a_disable(firmware, seconds, enabled):
    async def test(stage):
        client, terminal = await session(stage), stage.stations["gate"].terminal
        await client.get(Code.DISABLE, seconds.to_bytes(4, "little"))
        assert not terminal.enabled
        client.close()
        await stage.world.sleep(60)
        assert terminal.enabled == enabled

    on_stage(gate(firmware), test)


def test_a_restart_drops_the_link_and_keeps_the_log():
    async def test(stage):
        client = await session(stage)
        await client.get(Code.RESTART)
        await asyncio.sleep(1)
        with pytest.raises(TerminalError):
            await client.get(Code.GET_TIME)
        assert len(await (await session(stage)).read_table(Code.READ_LOG)) == 2000 * 40

    on_stage(gate(), test)


def test_a_burst_is_three_writes_20_ms_apart():
    async def test(stage):
        await (await session(stage)).read_table(Code.READ_LOG)
        frames = [frame for frame in stage.wire_log.frames() if not frame.inbound][2:5]
        assert [frame.text.split()[0] for frame in frames] == ["announce", "data", "ok"]
        assert [round(frame.at - frames[0].at, 3) for frame in frames] == [0, 0.02, 0.04]

    on_stage(gate(), test)


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(Code), st.binary(max_size=80)), max_size=12))
def test_any_requests_get_well_formed_answers(requests):
    async def test(stage):
        conversation = Session(stage.stations["gate"].simulator, udp=False)
        for code, data in [(Code.CONNECT, b""), *requests]:
            answers = conversation.answer(encode_packet(code, 0, 9, data))
            assert all(decode_packet(answer).reply == 9 for answer in answers)
            assert answers or code == Code.OK

    on_stage("terminals: {gate: {kind: zkteco, older: {punches: 40}}}", test)
