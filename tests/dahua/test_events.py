"""The two streams and HTTP upload."""

import asyncio
import json

from aiohttp import web

from punchbench.network.http_server import HttpServer
from punchbench.network.interface import LOOPBACK, Address
from punchbench.wire.digest import credentials_match, parse_digest
from punchbench.wire.pictures import jpeg
from support.dahua import body_of, calling

ATTACH = "eventManager.cgi?action=attach&codes="
PUNCH = "{at: 30m, punch: {user: 108, method: face, direction: out}}"
HEARTBEAT = b"--myboundary\r\nContent-Type: text/plain\r\nContent-Length:9\r\n\r\nHeartbeat\r\n\r\n"
EVENT = b"""Code=AccessControl;action=Pulse;index=0;data={
   "CardName" : "Asha\\/Rai",
   "CardNo" : "",
   "CreateTime" : 1793252700,
   "Door" : 0,
   "ErrorCode" : 0,
   "Method" : 15,
   "ReaderID" : "1",
   "RealUTC" : 1793252700,
   "Status" : 1,
   "Type" : "Entry",
   "UTC" : 1793252700,
   "UserID" : "108"
}"""


@calling([PUNCH], users={"108": "Asha/Rai"}, older={"punches": 3})
async def test_the_event_stream_has_no_replay_and_no_heartbeat_unasked(gate):
    line = await gate.open(ATTACH + "[AccessControl]")
    await gate.play()
    await asyncio.sleep(1)
    assert line.received == (
        b"HTTP/1.1 200 OK\r\nCache-Control: no-cache\r\nPragma: no-cache\r\nConnection: close\r\n"
        b"Content-Type: multipart/x-mixed-replace; boundary=myboundary\r\n\r\n"
        b"--myboundary\r\nContent-Type: text/plain\r\nContent-Length:%d\r\n\r\n%s\r\n\r\n" % (len(EVENT), EVENT)
    )


@calling()
async def test_heartbeats(gate):
    line = await gate.open(ATTACH + "[All]&heartbeat=7")
    await asyncio.sleep(15)
    assert body_of(line.received) == HEARTBEAT * 2
    assert await gate.status(ATTACH + "[All]&heartbeat=61") == await gate.status(ATTACH + "All") == 400


@calling([PUNCH], firmware={"face_event": "_DoorFace_"})
async def test_a_face_under_another_code(gate):
    narrow, wide = await gate.open(ATTACH + "[AccessControl]"), await gate.open(ATTACH + "[All]")
    await gate.play()
    await asyncio.sleep(1)
    assert body_of(narrow.received) == b""
    assert 0 < wide.received.index(b"Code=DoorStatus;") < wide.received.index(b"Code=_DoorFace_;")


@calling(["{at: 7s, punch: {user: 108}}"], firmware={"stream_blocks": True})
async def test_the_picture_stream_shuts_others_out(gate):
    line = await gate.open("snapManager.cgi?action=attachFileProc&Flags[0]=Event&Events=[AccessControl]")
    await gate.play()
    assert (await gate.send("/")).received == b""
    assert body_of(line.received).startswith(HEARTBEAT)
    assert b"Events[0].ImageInfo[2].Offset=%d\r\n" % (2 * len(jpeg())) in line.received
    assert b"Events[0].UserID=108\r\n" in line.received
    assert b"RecNo" not in line.received
    assert line.received.endswith(b"image/jpeg\r\nContent-Length:%d\r\n\r\n%s\r\n\r\n" % (3 * len(jpeg()), jpeg() * 3))
    line.transport.close()
    await asyncio.sleep(1)
    assert await gate.status("global.cgi?action=getCurrentTime") == 200


async def receiver(gate, answer=lambda request, count: web.Response(text="OK")):
    """Returns its address, and the list that it fills with (request, body)."""
    posts = []

    async def handle(request):
        posts.append((request, await request.read()))
        return answer(request, len(posts))

    return await HttpServer(handle).listen(gate.stage.world.network, Address(LOOPBACK, 0)), posts


@calling([PUNCH], serial="SN1", firmware={"upload_encoding": "deflate"})
async def test_an_upload_is_sent_again_until_it_is_accepted(gate):
    address, posts = await receiver(gate, lambda request, count: web.Response(status=503 if count < 3 else 200))
    gate.station.simulator.push_to(address)
    await gate.play()
    await asyncio.sleep(59)
    assert (len(posts), gate.station.simulator.queued()) == (2, 2)
    await asyncio.sleep(2)
    events = [json.loads(body) for _, body in posts]
    assert [event["Code"] for event in events] == ["AccessControl"] * 3 + ["DoorStatus"]
    first, last = events[0]["Data"], events[2]["Data"]
    assert last == first | {"DataSource": "Offline"} != first
    assert [first[key] for key in ("SN", "BlockId", "AttendanceState", "UTC")] == ["SN1", 1, 4, 1793252700]
    assert posts[0][0].headers["Content-Encoding"] == "deflate"
    assert gate.station.simulator.queued() == 0


def upload_settings(table, **server):
    settings = "".join(f"&{table}.UploadServerList[0].{key}={value}" for key, value in server.items())
    return f"configManager.cgi?action=setConfig&{table}.Enable=true{settings}"


@calling([PUNCH])
async def test_a_client_sets_up_picture_upload_with_digest(gate):
    def answer(request, count):
        if credentials_match(parse_digest(request.headers.get("Authorization", "")) or {}, "u", "p", "r", "POST"):
            return web.Response()
        return web.Response(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="1", qop="auth"'})

    address, posts = await receiver(gate, answer)
    server = {"Address": address.host, "Port": address.port, "Uploadpath": "in", "AuthEnable": "true"}
    await gate.text(upload_settings("PictureHttpUpload", **server, UserName="u", Password="p"))
    await gate.play()
    await asyncio.sleep(100)
    [_, (request, body)] = posts
    assert (request.path, request.content_type) == ("/in", "multipart/x-mixed-replace")
    assert b'"Time":"2026-10-29 11:30:00"' in body
    assert jpeg() in body


@calling([PUNCH], firmware={"upload_encoding": "false_deflate"})
async def test_deflate_is_announced_over_a_plain_body_until_upload_is_switched_off(gate):
    received = bytearray()

    class Silent(asyncio.Protocol):
        data_received = received.extend

    address = (await gate.stage.world.network.listen(Silent, Address(LOOPBACK, 0))).address
    server = {"Address": address.host, "Port": address.port, "AuthEnable": "true", "UserName": "u", "Password": "p"}
    await gate.text(upload_settings("EventHttpUpload", **server) + "&EventHttpUpload.Type=basic")
    await gate.play()
    await asyncio.sleep(1)
    await gate.text("configManager.cgi?action=setConfig&EventHttpUpload.Enable=false")
    await asyncio.sleep(100)
    assert received.count(b"POST / ") == 1
    assert b"Content-Encoding: deflate\r\nAuthorization: Basic dTpw\r\n" in received
    assert json.loads(body_of(received))["Data"]["UserID"] == "108"
