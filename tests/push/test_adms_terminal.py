from asyncio import sleep

import pytest

from punchbench.timebase.moments import format_wall
from punchbench.wire.signing import format_http_date
from punchbench.wire.zkteco.times import encode_time
from support.push import with_server

ATTLOG = b"table=ATTLOG"


def play(test, options="TimeZone=345", terminal="", upload="OK:1", date=True):
    """Commands that the test puts in `scene.orders` go out with the next poll."""

    async def main(scene):
        def answer(data):
            body = scene.upload if b"table=" in data else "OK"
            if b"options=all" in data:
                body = f"GET OPTION FROM: X\r\n{scene.options}"
            elif b"getrequest" in data and scene.orders:
                body, scene.orders = "".join(f"C:{n}:{order}\n" for n, order in enumerate(scene.orders)), []
            head = f"Date: {format_http_date(scene.stage.world.now())}\r\n" * date + "Transfer-Encoding: chunked"
            return f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n".encode()

        scene.answer, scene.orders, scene.options, scene.upload = answer, [], options, upload
        return await test(scene)

    return with_server(f"{{kind: zkteco_adms, serial: SN/1, {terminal}}}", None, main)


def lines(scene, table=ATTLOG):
    return [data.partition(b"\r\n\r\n")[2].decode().splitlines() for data in scene.sent(table)]


async def one_punch(scene):
    scene.punch(direction="out")
    await sleep(100)
    return scene


def test_the_handshake_and_an_upload_byte_for_byte():
    (_, handshake), (_, upload), *_ = play(one_punch).writes
    assert handshake.startswith(b"GET /iclock/cdata?SN=SN%2F1&options=all&pushver=2.4.1&language=69 HTTP/1.1\r\nHost: ")
    assert upload.startswith(b"POST /iclock/cdata?SN=SN%2F1&table=ATTLOG&Stamp=9999 HTTP/1.1\r\n")
    assert upload.endswith(
        b"User-Agent: iClock Proxy/1.09\r\nConnection: close\r\nAccept: */*\r\nContent-Type: text/plain\r\n"
        b"Content-Length: 34\r\n\r\n207\t2026-10-29 11:00:00\t1\t1\t0\t0\t0\n"
    )


@pytest.mark.parametrize(
    ("ok", "reply", "times"),
    [("lenient", "OK", [0]), ("strict", "OK: 1", [0]), ("strict", "OK", [0, 45, 90]), ("lenient", "no", [0, 45, 90])],
)
def test_what_acknowledges_an_upload(ok, reply, times):
    assert play(one_punch, "ErrorDelay=45", f"firmware: {{ok: {ok}}}", reply).times(ATTLOG) == times


@pytest.mark.parametrize("reply", [b"", b"junk\r\n\r\n", b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nOK"])
def test_nothing_is_sent_until_the_handshake_succeeds(reply):
    scene = with_server("{kind: zkteco_adms}", lambda data: reply, one_punch)
    assert len(scene.writes) == len(scene.sent(b"options=all")) > 1


@pytest.mark.parametrize(
    ("options", "terminal", "date", "error", "sets"),
    [
        ("", "", True, 135, 1),
        ("TimeZone=5.75", "", True, -45, 1),
        ("TimeZone=345", "", True, 0, 0),
        ("TimeZone=345", "clock: {zone: +08:00}", True, 0, 0),
        ("TimeZone=345", "clock: {skew: 9m}", True, 0, 1),
        ("TimeZone=345", "clock: {skew: 9m}", False, 9, 0),
        ("", "firmware: {follows_date: false}", True, 0, 0),
    ],
)
def test_the_clock_follows_date_and_time_zone(options, terminal, date, error, sets):
    scene = play(one_punch, options, terminal, date=date)
    changes = [event for event in scene.stage.history.events if (event.what, event.by) == ("clock", "connector")]
    assert (scene.station.screen_error(), len(changes)) == (error * 60, sets)


def test_a_backlog_goes_in_batches_within_the_drain_time():
    async def test(scene):
        assert scene.simulator.drain_time() == 30 + 30 + 3 * 8.5
        return await one_punch(scene)

    scene = play(test, terminal="older: {punches: 300}")
    assert (list(map(len, lines(scene))), scene.times(ATTLOG)) == ([128, 128, 45], [0, 8.5, 17])


@pytest.mark.parametrize(
    ("options", "times"),
    [
        ("Realtime=0\nTransInterval=1", [60]),
        ("Realtime=0\nTransInterval=0\nTransTimes=00:00;11:01", [60]),
        ("Realtime=0\nTransInterval=0", []),
        ("TransFlag=0111", []),
        ("TransFlag=TransData AttLog\tOpLog", [0]),
    ],
)
def test_the_timetable(options, times):
    assert play(one_punch, f"TimeZone=345\n{options}").times(ATTLOG) == times


@pytest.mark.parametrize(
    ("firmware", "stamp", "again"), [("pointer", "None", 0), ("pointer", 0, 3), ("time", "None", 3), ("time", "2nd", 1)]
)
def test_where_uploads_resume_after_a_handshake(firmware, stamp, again):
    async def test(scene):
        await sleep(1)
        mark = encode_time(scene.terminal.log.records[1].stamp) if stamp == "2nd" else stamp
        scene.options, scene.orders = f"TimeZone=345\nATTLOGStamp={mark}", ["CHECK"]
        await sleep(30)
        return sum(map(len, lines(scene)))

    assert play(test, terminal=f"older: {{punches: 3}}, firmware: {{stamp: {firmware}}}") == 3 + again


def test_a_new_server_may_get_the_whole_log():
    async def test(scene):
        await sleep(1)
        await scene.start()
        await sleep(1)
        return list(map(len, lines(scene)))

    assert play(test, terminal="older: {punches: 3}, firmware: adms-mb10-vl") == [3, 3]
    assert play(test, terminal="older: {punches: 3}") == [3]


def test_commands():
    span = "ATTLOG StartTime=2026-10-29 10:50:00\tEndTime=2026-10-29 11:00:00"

    async def test(scene):
        scene.orders = [f"DATA QUERY {span}", f"VERIFY SUM {span}", "DATA UPDATE USERINFO PIN=9\tName=Asha"]
        scene.orders += ["DATA QUERY USERINFO PIN=9", "USER ADD PIN=1", "DATA QUERY ATTLOG StartTime=soon"]
        await sleep(1)
        scene.orders = ["CLEAR LOG", "SET OPTION DateTime=583080894", "DATA DELETE USERINFO PIN=9", "INFO", "REBOOT"]
        await sleep(10)
        assert format_wall(scene.terminal.clock.screen()) == "2018-02-22 14:54:55"
        return scene

    scene = play(test, terminal="older: {punches: 3}", date=False)
    first, second = lines(scene, b"devicecmd")
    assert [line.split("&")[1] for line in first] == [*["Return=0"] * 4, "Return=-1002", "Return=-1"]
    assert first[1].endswith("&AttlogSum=2") and list(map(len, lines(scene))) == [3, 2]
    assert lines(scene, b"table=OPERLOG")[0] == ["USER PIN=9\tName=Asha\tPri=0"]
    assert second[0] == "ID=0&Return=0&CMD=CLEAR_LOG" and "TransactionCount=0" in second
    assert "9" not in scene.terminal.users and len(scene.sent(b"options=all")) == 2
