"""The stream, the push, and the connector's listener."""

import json
import re

import pytest
from aiohttp import web

from punchbench.conformance.targets.reference import ReferenceConnector
from punchbench.network.http_client import HttpClient
from punchbench.network.http_server import HttpServer
from punchbench.network.interface import LOOPBACK, Address
from punchbench.wire.hikvision.notifications import decode_push
from support import result_of
from support.hikvision import Heard, at_gate, gate_test

HOSTS = "/ISAPI/Event/notification/httpHosts"
THREE = "older: {punches: 3}"


def alerts(connection):
    """Goes by each part's stated length."""
    data = connection.received
    return [json.loads(data[m.end() : m.end() + int(m[1])]) for m in re.finditer(rb"Length: (\d+)\r\n\r\n", data)]


def events(connection):
    inner = (alert.get("AccessControllerEvent") for alert in alerts(connection))
    return [(each["serialNo"], each["currentEvent"]) for each in inner if each]


async def hang_up(gate, connection):
    connection.transport.close()
    await gate.world.sleep(1)


@gate_test("users: {0042: Mīra}, firmware: {unlock_first: on}")
async def test_the_streams_bytes(gate):
    stream = await gate.subscribe()
    gate.punch("0042", method="face")
    await gate.world.sleep(1)
    mac = (await gate.ask("GET", "/ISAPI/System/deviceInfo")).tag("macAddress")
    body = (
        f'{{\n\t"ipAddress":\t"127.0.0.1",\n\t"portNo":\t{gate.station.address.port},\n\t"protocol":\t"HTTP",\n'
        f'\t"macAddress":\t"{mac}",\n\t"channelID":\t1,\n\t"dateTime":\t"2026-10-29T11:00:00+05:45",\n'
        '\t"activePostCount":\t1,\n\t"eventType":\t"AccessControllerEvent",\n\t"eventState":\t"active",\n'
        '\t"eventDescription":\t"Access Controller Event",\n\t"AccessControllerEvent":\t{\n'
        '\t\t"deviceName":\t"Access Controller",\n\t\t"majorEventType":\t5,\n\t\t"subEventType":\t75,\n'
        '\t\t"name":\t"Mīra",\n\t\t"cardReaderKind":\t1,\n\t\t"cardReaderNo":\t1,\n\t\t"employeeNoString":\t"0042",\n'
        '\t\t"serialNo":\t2,\n\t\t"userType":\t"normal",\n\t\t"currentVerifyMode":\t"cardOrFaceOrFp",\n'
        '\t\t"currentEvent":\ttrue,\n\t\t"frontSerialNo":\t1,\n\t\t"label":\t"",\n\t\t"mask":\t"no",\n'
        '\t\t"purePwdVerifyEnable":\ttrue\n\t}\n}'
    ).encode()
    typed = b'Content-Type: application/json; charset="UTF-8"\r\n'
    assert stream.received.startswith(
        b"HTTP/1.1 200 OK\r\nMIME-Version: 1.0\r\nConnection: close\r\n"
        b"Content-Type: multipart/mixed; boundary=MIME_boundary\r\n\r\n--MIME_boundary\r\n"
    )
    assert stream.received.endswith(
        b'--MIME_boundary\r\nContent-Disposition: form-data; name="AccessControllerEvent"\r\n'
        + typed
        + b"Content-Length: %d\r\n\r\n%b\r\n" % (len(body), body)
    )
    await gate.world.sleep(30)
    beat = alerts(stream)[-1]
    assert (beat["eventType"], beat["eventState"], beat["dateTime"][11:19]) == ("videoloss", "inactive", "11:00:30")
    assert stream.received.rpartition(b"--MIME_boundary\r\n")[2].startswith(typed)


@pytest.mark.parametrize(
    ("replay", "query", "first", "second"),
    [
        ("resume", "", [1, 2, 3], [4, 5]),
        ("all", "", [1, 2, 3], [1, 2, 3, 4, 5]),
        ("none", "", [], []),
        ("all", "?deployID=1", [], []),
    ],
)
def test_replay(replay, query, first, second):
    async def test(gate):
        for serials in (first, second):
            stream = await gate.subscribe(query)
            assert events(stream) == [(serial, False) for serial in serials]
            await hang_up(gate, stream)
            gate.punch("9")

    at_gate(test, f"{THREE}, firmware: {{replay: {replay}}}")


@gate_test("older: {punches: 35}, firmware: {replay_rate: 3.5}")
async def test_a_new_punch_waits_behind_a_slow_replay(gate):
    stream = await gate.subscribe()
    gate.punch("9")
    await gate.world.sleep(2)
    assert events(stream)[-1] == (8, False)
    await gate.world.sleep(9)
    assert events(stream)[34:36] == [(35, False), (36, True)]


@gate_test(THREE)
async def test_a_stream_goes_on_after_a_wipe(gate):
    stream = await gate.subscribe()
    gate.simulator.wipe()
    gate.punch("9")
    await gate.world.sleep(1)
    assert events(stream)[3:] == [(1, True), (2, True)]


@gate_test("firmware: {slot_linger: 10m}")
async def test_a_dropped_stream_keeps_its_slot(gate):
    first = await gate.subscribe()
    refused = Heard((await gate.subscribe()).received)
    assert (refused.status, refused.tag("subStatusCode")) == (404, "deployExceedMax")
    await hang_up(gate, first)
    assert Heard((await gate.subscribe()).received).status == 404
    await gate.world.sleep(600)
    assert Heard((await gate.subscribe()).received).status == 200
    await gate.ask("PUT", "/ISAPI/System/reboot")
    await gate.world.sleep(1)
    assert Heard((await gate.subscribe()).received).status == 200


class Sink:
    def __init__(self):
        self.status = 200
        self.posts = []
        self.server = HttpServer(self.handle)

    async def handle(self, request):
        self.posts.append((request.path, request.headers["Content-Type"], await request.read()))
        return web.Response(status=self.status)

    def serials(self):
        return [push.event and push.event.serial for push in (decode_push(body) for _, _, body in self.posts)]


def with_sink(test, terminal):
    async def run(gate):
        sink = Sink()
        try:
            await test(gate, sink, await sink.server.listen(gate.world.network, Address(LOOPBACK, 0)))
        finally:
            await sink.server.close()

    at_gate(run, terminal)


@pytest.mark.parametrize(
    ("form", "content_type", "start"),
    [
        (
            "event_log",
            "multipart/form-data; boundary=MIME_boundary",
            b'--MIME_boundary\r\nContent-Disposition: form-data; name="event_log"\r\n\r\n{\n',
        ),
        (
            "AccessControllerEvent",
            "multipart/form-data; boundary=MIME_boundary",
            b'--MIME_boundary\r\nContent-Disposition: form-data; name="AccessControllerEvent"\r\nContent-Type: ',
        ),
        ("json", "application/json", b'{\n\t"ipAddress"'),
        ("xml", "application/xml", b'<?xml version="1.0" encoding="UTF-8"?>\n<EventNotificationAlert '),
    ],
)
def test_each_form_of_push(form, content_type, start):
    async def test(gate, sink, address):
        gate.simulator.push_to(address)
        gate.punch("<0&7>", direction="out")
        gate.punch("8", photo="good")
        await gate.world.sleep(1)
        (path, given_type, plain), _, (_, _, pictured) = sink.posts
        assert (path, given_type, plain[: len(start)]) == ("/hikvision/DS1", content_type, start)
        event = decode_push(plain).event
        assert (event.user, event.direction, event.is_punch, event.label) == ("<0&7>", "out", True, 20700)
        assert b'name="Picture"; filename="Picture.jpg"' in pictured and b"picturesNumber" in pictured
        assert pictured.endswith(b"\xff\xd9\r\n--MIME_boundary--\r\n")
        assert (decode_push(pictured).event.user, len(decode_push(pictured).picture)) == ("8", 30_000)

    with_sink(test, f"firmware: {{push_part: {form}, attendance_status: real}}")


def test_a_new_listener_gets_history_and_only_200_acknowledges():
    async def test(gate, sink, address):
        sink.status = 204
        host = (
            "<HttpHostNotification><url>/punch</url><protocolType>HTTP</protocolType>"
            f"<ipAddress>{address.host}</ipAddress><portNo>{address.port}</portNo></HttpHostNotification>"
        )
        assert (await gate.ask("PUT", f"{HOSTS}/2", host.replace("/punch", "/a b"))).status == 400
        assert (await gate.ask("PUT", f"{HOSTS}/2", host)).status == 200
        listed = await gate.ask("GET", HOSTS)
        assert (listed.tag("protocolType"), listed.tag("ipAddress")) == ("EHome", "0.0.0.0")
        assert (await gate.ask("GET", f"{HOSTS}/2")).tag("url") == "/punch"
        await gate.world.sleep(7)
        sink.status = 200
        await gate.world.sleep(35)
        assert sink.serials() == [1, 1, 1, 2, 3, None]
        assert (await gate.ask("POST", f"{HOSTS}/2/test")).status == 200
        await gate.ask("DELETE", HOSTS)
        assert (await gate.ask("POST", f"{HOSTS}/2/test")).status == 500
        gate.punch("9")
        await gate.world.sleep(60)
        assert len(sink.posts) == 7

    with_sink(test, THREE)


@pytest.mark.parametrize(("switch", "serials"), [("resumes", [1, 2, 3]), ("silent", [])])
def test_pushing_after_a_restart(switch, serials):
    async def test(gate, sink, address):
        gate.simulator.push_to(address)
        gate.simulator.power_on(clock_lost=False)
        await gate.world.sleep(1)
        assert sink.serials() == serials

    with_sink(test, f"firmware: {{push_after_reboot: {switch}}}")


@pytest.mark.parametrize("clock", ["{}", "{zone: +08:00}"])
def test_a_pushed_punch_does_not_wait_for_the_poll(clock):
    result = result_of(f"""
        duration: 3m
        settle: 2m
        terminals:
          gate: {{kind: hikvision, pushes: true, clock: {clock}}}
        steps:
          - {{at: 70s, punch: {{user: 1, photo: good}}}}
          - {{at: 71s, punch: {{user: 2, photo: oversized}}}}
          - {{at: 72s, punch: {{user: 3, photo: corrupt}}}}
          - {{at: 75s, expect: {{stored: 3, photos: 1}}}}
    """)
    assert result.verdict == "passed"


@pytest.mark.parametrize(
    "steps",
    [
        "{at: 4m30s, set_zone: {zone: +05:45}}",
        "{at: 4m30s, set_clock: {skew: 0s}}",
        "{at: 3m, outage: {of: platform, for: 4m}}, {at: 5m30s, set_zone: {zone: +05:45}}",
        "{at: 3m, fault: {of: gate, request: pushed, do: drop_request, times: 12}},"
        " {at: 5m30s, set_zone: {zone: +05:45}}",
        "{at: 0s, outage: {of: platform, for: 4m}}",
    ],
)
def test_a_converted_punch_is_never_also_pushed_with_its_digits(steps):
    result = result_of(f"""
        duration: 12m
        settle: 3m
        terminals:
          gate: {{kind: hikvision, pushes: true, clock: {{zone: +08:00, mode: ntp}}}}
        steps: [{{at: 70s, punch: {{user: 1, count: 12, every: 40s, users: 12}}}}, {steps}]
    """)
    assert (result.verdict, {punch.fate for punch in result.punches}) == ("passed", {"stored"})


@gate_test("pushes: true")
async def test_the_listener_refuses_garbage_and_is_not_blocked_by_a_bad_event(gate):
    connector = gate.stage.connector = ReferenceConnector(gate.stage, ())
    await connector.start()
    client = HttpClient(gate.world.network, f"http://{gate.station.push_address}")

    async def post(user="7", time="2026-10-29T11:00:00+05:45", path="/hikvision/DS1"):
        event = {"majorEventType": 5, "subEventType": 38, "serialNo": 1, "employeeNoString": user}
        alert = {"macAddress": "02:00:00:00:00:09", "dateTime": time, "AccessControllerEvent": event}
        return (await client.request("POST", path, json.dumps(alert).encode())).status

    for garbage in (b"", b"{", b"<!DOCTYPE a><a/>", b"--x\r\n\r\n", b'{"AccessControllerEvent": {}}'):
        assert (await client.request("POST", "/hikvision/DS1", garbage)).status == 400
    times = ("2026-02-30T11:00:00+05:45", "0001-01-01T00:00:00+14:00", "\ud800")
    assert [await post(time=time) for time in times] + [await post("\ud800"), await post("x" * 500)] == [200] * 5
    assert await connector.rows() == []
    assert await post(path="/") == 200
    assert gate.stage.platform.service.database.value("SELECT terminal FROM punches") == "02:00:00:00:00:09"
    await client.close()
    await connector.stop()
    connector.close()
