from asyncio import gather, sleep

import pytest

from punchbench.connector.listeners.base import SLOW_LIMIT
from punchbench.connector.listeners.push_terminal import IDLE_LIMIT
from punchbench.wire.push_terminal.frames import FRAME_LIMIT, encode_frame
from support import result_of
from support.push import stored, with_connector

TIME = {"Year": 2026, "Month": 10, "Day": 29, "Hour": 10, "Minute": 5, "Second": 4}


def frame(number, **changes):
    fields = {"DeviceSerialNo": "T990000042", "TransID": number, "Event": "TimeLog", **TIME, "UserID": number}
    return encode_frame(fields | {"AttendStat": "Duty On"} | changes)


def ack(number, word="UploadedLog"):
    return f'<?xml version="1.0"?><Message><Request>{word}</Request><TransID>{number}</TransID></Message>\0'.encode()


def post(body, query="SN=T990000042&table=ATTLOG"):
    return f"POST /iclock/cdata?{query} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def get(path):
    return f"GET /iclock/{path}SN=T990000042 HTTP/1.1\r\nHost: x\r\n\r\n".encode()


async def reply(dial, request):
    return await (await dial(request)).reader.read()


def test_split_and_merged_frames_are_acknowledged_in_order():
    async def test(stage, dial):
        line = await dial(frame(1) + b"\0" + frame(2, AttendStat="Overtime Off"))
        for byte in frame(3, AttendStat=" "):
            line.write(bytes([byte]))
            await sleep(0.1)
        assert await line.reader.read(1000) == ack(1) + ack(2) + ack(3)
        assert stored(stage) == [("1", "in"), ("2", "out"), ("3", "none")]

    with_connector("push_terminal", test)


@pytest.mark.parametrize(
    "changes",
    [
        {"Month": 2, "Day": 30},
        {"Year": 9999, "Month": 12, "Day": 31, "Hour": 23},
        {"Year": "0001", "Month": 1, "Day": 1},
        {"Year": "9" * 5000},
        {"UserID": ""},
        {"UserID": "7" * 5000},
        {"Event": "Novel"},
    ],
    ids=lambda changes: str(changes)[:30],
)
def test_a_record_that_is_no_punch_does_not_block_the_queue(changes):
    async def test(stage, dial):
        line = await dial(frame(1, **changes) + frame(2))
        await sleep(1)
        assert (await line.reader.read(1000), stored(stage)) == (ack(1) + ack(2), [("2", "in")])

    with_connector("push_terminal", test)


def test_pictures_too_large_for_a_frame_or_for_one_request_lose_no_punch():
    async def test(stage, dial):
        sizes = [3 * FRAME_LIMIT, *[FRAME_LIMIT - 1000] * 18]
        lines = [await dial(frame(n, LogImage="A" * size)) for n, size in enumerate(sizes, 1)]
        assert await gather(*(line.reader.readuntil(b"\0") for line in lines)) == [ack(n) for n in range(1, 20)]
        assert len(stored(stage)) == 19

    with_connector("push_terminal", test)


def test_a_bad_sender_is_dropped_and_harms_no_other():
    async def test(stage, dial):
        bad = [b"junk\0", frame(1, DeviceSerialNo="S" * 200), frame(1, DeviceSerialNo=""), b"x" * (FRAME_LIMIT + 1)]
        *lines, good = [await dial(data) for data in (*bad, frame(2))]
        assert [await line.reader.read() for line in lines] == [b""] * 4
        assert (await good.reader.read(1000), stage.world.monotonic()) == (ack(2), 0)

    with_connector("push_terminal", test)


@pytest.mark.parametrize(
    ("kind", "opening", "drips", "limit"),
    [
        ("push_terminal", b"", False, SLOW_LIMIT),
        ("push_terminal", b"<Message>", True, SLOW_LIMIT),
        ("push_terminal", frame(0, Event="KeepAlive"), False, IDLE_LIMIT),
        ("zkteco_adms", b"", False, SLOW_LIMIT),
        ("zkteco_adms", b"GET /iclock/", True, SLOW_LIMIT),
        ("zkteco_adms", post(b"x" * 500)[:-500], True, SLOW_LIMIT),
    ],
    ids=lambda value: str(value)[:13],
)
def test_silent_and_slow_connections_are_closed_at_the_limit(kind, opening, drips, limit):
    async def test(stage, dial):
        line = await dial(opening)
        while not line.transport.is_closing() and stage.world.monotonic() < 2 * limit:
            line.write(b"x" * drips)
            await sleep(7)
        return stage.world.monotonic()

    assert limit <= with_connector(kind, test) <= limit + 7


@pytest.mark.parametrize(
    ("kind", "data"),
    [("push_terminal", frame(1)), ("zkteco_adms", post(b"1\t2026-10-29 10:00:00\n"))],
    ids=["xml", "adms"],
)
def test_stopping_acknowledges_nothing(kind, data):
    async def test(stage, dial):
        await sleep(1)
        stage.platform_link.cut(silent=True)
        line = await dial(data)
        await sleep(1)
        await stage.connector.stop()
        assert (await line.reader.read(), stage.world.monotonic()) == (b"", 2)

    with_connector(kind, test)


def test_a_keepalive_does_not_wait_behind_a_record():
    async def test(stage, dial):
        stage.platform_link.cut(silent=True)
        line = await dial(frame(1) + frame(0, Event="KeepAlive"))
        assert (await line.reader.read(1000), stage.world.monotonic()) == (ack(0, "KeptAlive"), 0)
        await sleep(60)
        stage.platform_link.mend(silent=True)
        line.write(frame(1))
        assert await line.reader.read(1000) == ack(1)

    with_connector("push_terminal", test)


def test_a_flood_on_one_connection_is_taken_in_order():
    async def test(stage, dial):
        line, numbers = await dial(), range(1, 101)
        for number in numbers:
            line.write(frame(number))
        assert [await line.reader.readuntil(b"\0") for _ in numbers] == list(map(ack, numbers))
        assert [int(user) for user, _ in stored(stage)] == list(numbers)

    with_connector("push_terminal", test)


def test_many_terminals_share_one_request():
    async def test(stage, dial):
        await sleep(1)
        stage.wire_log.keeps_all = True
        lines = [await dial(frame(n)) for n in range(1, 201)]
        await gather(*(line.reader.readuntil(b"\0") for line in lines))
        assert len(stored(stage)) == 200
        return sum(captured.data.startswith(b"POST") for captured in stage.wire_log.latest)

    assert with_connector("push_terminal", test) == 1


def test_an_upload_is_counted_and_split_to_fit_the_platform():
    async def test(stage, dial):
        body = b"".join(b"%d\t2026-10-29 10:00:00\t1\t1\r\n" % n for n in range(1, 2501)) + b"broken line\n"
        assert (await reply(dial, post(body))).endswith(b"\r\n\r\nOK:2501")
        assert stored(stage) == [(str(n), "out") for n in range(1, 2501)]

    with_connector("zkteco_adms", test)


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (post(b"x", "table=ATTLOG"), b"400"),
        (post(b"x", "SN=1&table=rtlog"), b"400"),
        (post(b"x" * (3 << 20))[:200], b"413"),
        (get("registry?"), b"404"),
        (post(b"a=1", "SN=1&table=options"), b"200"),
        (get("ping?"), b"200"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_other_requests_get_no_date(data, status):
    async def test(stage, dial):
        await sleep(1)
        return await (await dial(data)).reader.readuntil(b"\r\n\r\n")

    head = with_connector("zkteco_adms", test)
    assert head.split()[1] == status and b"Date" not in head


def test_a_terminal_whose_zone_is_unknown_is_sent_back_to_the_handshake():
    async def test(stage, dial):
        await sleep(1)
        return [await reply(dial, get(path)) for path in ("getrequest?", "cdata?", "getrequest?")]

    check, handshake, poll = with_connector("zkteco_adms", test, "pc: {skew: 3h}")
    assert check.endswith(b":CHECK\n") and b"Date" not in check
    assert b"\nTimeZone=345\n" in handshake
    assert poll.endswith(b"\r\n\r\nOK") and b"Date: Thu, 29 Oct 2026 05:15:01 GMT" in poll


@pytest.mark.parametrize(
    "zone", ["+05:45", "-03:30", "+11:00", "+12:00", "+12:45", "+14:00", "-12:00", "+01:00", "-01:00", "+00:30", "UTC"]
)
def test_an_adms_clock_is_put_right_in_any_office(zone):
    result = result_of(f"""
        zone: {zone}
        duration: 1m
        settle: 0s
        demand: "true"
        terminals: {{gate: {{kind: zkteco_adms, clock: {{zone: +08:00, skew: 2h}}}}}}
        steps:
          - {{at: 1m, punch: {{user: 7}}}}
          - {{at: 1m, expect: {{screen_error: 0s, clock_sets: 1}}}}
    """)
    assert result.verdict == "passed", result.checks
