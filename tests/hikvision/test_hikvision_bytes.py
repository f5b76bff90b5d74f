"""The simulator's answers, byte for byte."""

import pytest

from support.hikvision import EVENTS, TIME, Heard, at_gate, gate_test

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
NS = b'version="2.0" xmlns="http://www.isapi.org/ver20/XMLSchema"'
MIRA = "users: {0042: Mīra Thapa}"


@gate_test()
async def test_the_clock_with_every_header(gate):
    assert (await gate.ask("GET", TIME + "?format=json")).raw == (
        b"HTTP/1.1 200 OK\r\nDate: Thu, 29 Oct 2026 11:00:00 GMT\r\nServer: webs\r\nContent-Length: 223\r\n"
        b"Connection: close\r\nX-Frame-Options: SAMEORIGIN\r\nCache-Control: no-store\r\nPragma: no-cache\r\n"
        b"Content-Type: application/xml\r\n\r\n" + DECLARATION + b"<Time " + NS + b">\n<timeMode>manual</timeMode>\n"
        b"<localTime>2026-10-29T11:00:00+05:45</localTime>\n<timeZone>CST-5:45:00</timeZone>\n</Time>\n"
    )


@gate_test("firmware: {date_header: gmt}")
async def test_a_true_date_header(gate):
    assert (await gate.ask("GET", TIME)).headers["Date"] == "Thu, 29 Oct 2026 05:15:00 GMT"


@gate_test(MIRA)
async def test_a_punch_and_its_door_event(gate):
    gate.punch("0042", method="face", direction="in")
    assert (await gate.search(searchID="run-7", major=5)).body.decode() == (
        '{\n\t"AcsEvent":\t{\n\t\t"searchID":\t"run-7",\n\t\t"totalMatches":\t2,\n\t\t"responseStatusStrg":\t"OK",\n'
        '\t\t"numOfMatches":\t2,\n\t\t"InfoList":\t[{\n\t\t\t\t"major":\t5,\n\t\t\t\t"minor":\t75,\n'
        '\t\t\t\t"time":\t"2026-10-29T11:00:00+05:45",\n\t\t\t\t"cardType":\t1,\n\t\t\t\t"name":\t"Mīra Thapa",\n'
        '\t\t\t\t"cardReaderNo":\t1,\n\t\t\t\t"doorNo":\t1,\n\t\t\t\t"employeeNoString":\t"0042",\n'
        '\t\t\t\t"type":\t0,\n\t\t\t\t"serialNo":\t1,\n\t\t\t\t"userType":\t"normal",\n'
        '\t\t\t\t"currentVerifyMode":\t"cardOrFaceOrFp",\n\t\t\t\t"mask":\t"no"\n\t\t\t}, {\n'
        '\t\t\t\t"major":\t5,\n\t\t\t\t"minor":\t21,\n\t\t\t\t"time":\t"2026-10-29T11:00:00+05:45",\n'
        '\t\t\t\t"doorNo":\t1,\n\t\t\t\t"type":\t0,\n\t\t\t\t"serialNo":\t2,\n'
        '\t\t\t\t"currentVerifyMode":\t"invalid"\n\t\t\t}]\n\t}\n}'
    )


@gate_test()
async def test_no_match_has_no_list(gate):
    assert (await gate.search()).body == (
        b'{\n\t"AcsEvent":\t{\n\t\t"searchID":\t"1",\n\t\t"totalMatches":\t0,\n'
        b'\t\t"responseStatusStrg":\t"NO MATCH",\n\t\t"numOfMatches":\t0\n\t}\n}'
    )


@gate_test()
async def test_statuses_in_both_forms(gate):
    refused = await gate.ask("PUT", "/ISAPI/AccessControl/UserInfo/Delete?format=json", {"UserInfoDelCond": {}})
    assert (refused.status, refused.body) == (
        400,
        b'{\n\t"statusCode":\t6,\n\t"statusString":\t"Invalid Content",\n\t"subStatusCode":\t"badJsonContent",\n'
        b'\t"errorCode":\t1610612759,\n\t"errorMsg":\t"EmployeeNoList"\n}',
    )
    assert (await gate.put_time(timeMode="manual")).body == (
        DECLARATION + b"<ResponseStatus " + NS + b">\n<requestURL>/ISAPI/System/time</requestURL>\n"
        b"<statusCode>1</statusCode>\n<statusString>OK</statusString>\n<subStatusCode>ok</subStatusCode>\n"
        b"</ResponseStatus>\n"
    )


@gate_test()
async def test_the_challenge(gate):
    heard = await gate.send("GET", TIME, authorization="Basic YWRtaW46eA==")
    _, realm, nonce = (heard.headers["WWW-Authenticate"].split('"')[n] for n in (1, 3, 5))
    assert heard.headers["WWW-Authenticate"] == (
        f'Digest qop="auth", realm="{realm}", nonce="{nonce}", stale="false", opaque="", domain="::"'
    )
    assert (heard.status, realm[:3], len(realm), len(nonce)) == (401, "DS-", 11, 48)
    assert heard.body == (
        DECLARATION + b"<userCheck " + NS + b">\n<statusValue>401</statusValue>\n"
        b"<statusString>Unauthorized</statusString>\n<isActivated>true</isActivated>\n</userCheck>\n"
    )
    assert gate.station.facts.failed_logins == 0


@gate_test("firmware: {nonce_uses: 2}")
async def test_a_worn_or_forgotten_nonce_gets_no_challenge(gate):
    signer = await gate.signer()
    heard = [await gate.ask("GET", TIME, signer=signer) for _ in range(3)]
    assert [each.status for each in heard] == [200, 200, 401]
    signer = await gate.signer()
    gate.simulator.power_on(clock_lost=False)
    forgotten = await gate.ask("GET", TIME, signer=signer)
    assert (forgotten.status, forgotten.tag("subStatusCode")) == (401, "invalidOperation")
    assert "WWW-Authenticate" not in heard[2].headers | forgotten.headers
    assert gate.station.facts.failed_logins == 0


@gate_test()
async def test_five_failures_lock_and_a_try_prolongs_the_lock(gate):
    async def state(password=None):
        heard = await gate.ask("GET", TIME, password=password)
        return heard.status, *map(heard.tag, ("lockStatus", "unlockTime", "retryLoginTime"))

    assert await state("wrong") == (401, "unlock", "0", "4")
    assert (await state())[0] == 200
    assert [(await state("wrong"))[3] for _ in range(4)] == ["4", "3", "2", "1"]
    assert await state("wrong") == (401, "lock", "1800", "0")
    await gate.world.sleep(1700)
    assert await state() == (401, "lock", "1800", "0")
    await gate.world.sleep(1801)
    assert (await state())[0] == 200
    assert gate.station.facts.failed_logins == 6


@gate_test()
async def test_a_digest_must_cover_the_query(gate):
    header = (await gate.signer()).header("GET", TIME)
    assert (await gate.send("GET", TIME + "?format=json", authorization=header)).status == 401


@pytest.mark.parametrize(
    ("method", "target", "body", "status", "cause"),
    [
        ("PUT", TIME, "<Time><timeMode>manual</Time>", 400, "badXmlFormat"),
        ("PUT", TIME, '<!DOCTYPE a [<!ENTITY m "NTP">]><Time><timeMode>&m;</timeMode></Time>', 400, "badXmlFormat"),
        ("PUT", TIME, "<!DOCTYPE Time><Time><timeMode>NTP</timeMode></Time>", 400, "badXmlFormat"),
        ("PUT", TIME, "<Time><timeMode>NTP</timeMode></Time>" + " " * (2 << 20), 400, "badXmlFormat"),
        ("PUT", TIME, "<Time/>", 400, "badXmlContent"),
        ("PUT", TIME, "<Time><timeMode>NTP</timeMode><timeZone>UTC</timeZone></Time>", 400, "badXmlContent"),
        ("PUT", TIME + "/localTime", "2026-02-30T10:00:00", 400, "badXmlContent"),
        ("PUT", TIME + "/localTime", "9999-12-31T23:59:59-12:00", 400, "badXmlContent"),
        ("PUT", "/ISAPI/Event/notification/httpHosts?format=json", "{}", 400, "badXmlFormat"),
        ("POST", EVENTS, '{"AcsEventCond":', 400, "badJsonFormat"),
        ("POST", EVENTS, b"\xff\xfe\xfd", 400, "badJsonFormat"),
        ("POST", EVENTS, "[" * 200_000, 400, "badJsonFormat"),
        ("POST", EVENTS, "{}" + " " * (2 << 20), 400, "badJsonFormat"),
        ("POST", EVENTS, '{"AcsEventCond":[]}', 400, "badJsonContent"),
        ("GET", EVENTS, "", 405, "methodNotAllowed"),
        ("GET", "/ISAPI/Event/triggers", "", 404, "notSupport"),
        ("GET", "/LOCALS/pic/acsLinkCap/nothing.jpeg", "", 404, "notSupport"),
        ("POST", "/ISAPI/AccessControl/AcsEvent/Total?format=json", "{}", 400, "notSupport"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_request_gets_the_devices_error_and_changes_nothing(method, target, body, status, cause):
    async def test(gate):
        heard = await gate.ask(method, target, body)
        assert (heard.status, heard.tag("subStatusCode") or heard.json["subStatusCode"]) == (status, cause)
        assert (await gate.ask("GET", TIME)).tag("timeMode") == "manual"
        assert [event for event in gate.stage.history.events if event.by == "connector"] == []

    at_gate(test)


@gate_test()
async def test_busy_and_failing_answers(gate):
    busy = Heard(gate.simulator.refusal(f"POST {EVENTS} HTTP/1.1\r\n".encode(), busy=True))
    failing = Heard(gate.simulator.refusal(f"GET {TIME} HTTP/1.1\r\n".encode(), busy=False))
    assert (busy.status, busy.json["subStatusCode"], busy.json["errorCode"]) == (503, "deviceBusy", 0x20000004)
    assert (failing.status, failing.tag("statusString")) == (500, "Device Error")


@gate_test("firmware: {page_cap: 10, status_endpoint: 404}")
async def test_identity_and_capabilities(gate):
    assert (await gate.ask("GET", "/ISAPI/System/deviceInfo")).tag("serialNumber") == "DS1"
    assert (await gate.ask("GET", "/ISAPI/System/status")).status == 404
    assert (await gate.ask("GET", "/ISAPI/Security/userCheck")).tag("statusValue") == "200"
    assert (await gate.ask("GET", "/ISAPI/System/capabilities")).tag("isSupportReboot") == "true"
    assert b'<timeMode opt="NTP,manual">' in (await gate.ask("GET", TIME + "/capabilities")).body
    access = await gate.ask("GET", "/ISAPI/AccessControl/capabilities")
    assert b'<EmployeeNoInfo>\n<employeeNo min="1" max="32"></employeeNo>\n' in access.body
    events = (await gate.ask("GET", "/ISAPI/AccessControl/AcsEvent/capabilities?format=json")).json["AcsEvent"]
    assert events["AcsEventCond"]["maxResults"] == {"@min": 1, "@max": 10}


@gate_test(MIRA)
async def test_people(gate):
    async def call(method, name, body=b""):
        return await gate.ask(method, f"/ISAPI/AccessControl/{name}?format=json", body)

    async def listed(**conditions):
        paging = {"searchID": "1", "searchResultPosition": 0, "maxResults": 99}
        heard = await call("POST", "UserInfo/Search", {"UserInfoSearchCond": paging | conditions})
        return heard.json["UserInfoSearch"]

    new = {"UserInfo": {"employeeNo": "007", "name": 'A "B"', "Valid": {"enable": False}}}
    assert (await call("PUT", "UserInfo/Modify", new)).json["subStatusCode"] == "employeeNoNotExist"
    assert (await call("POST", "UserInfo/Record", new)).body == (
        b'{\n\t"statusCode":\t1,\n\t"statusString":\t"OK",\n\t"subStatusCode":\t"ok"\n}'
    )
    assert (await call("POST", "UserInfo/Record", new)).json["subStatusCode"] == "employeeNoAlreadyExist"
    await call("PUT", "UserInfo/SetUp", {"UserInfo": {"employeeNo": "007", "gender": "female"}})
    [row] = (await listed(EmployeeNoList=[{"employeeNo": "007"}]))["UserInfo"]
    assert (row["name"], row["Valid"]["enable"], row["gender"]) == ('A "B"', False, "female")
    assert [row["employeeNo"] for row in (await listed(fuzzySearch="Thapa"))["UserInfo"]] == ["0042"]
    assert (await call("GET", "UserInfo/Count")).body == b'{\n\t"UserInfoCount":\t{\n\t\t"userNumber":\t2\n\t}\n}'
    for number in range(40):
        gate.punch(str(number))
    page = await listed()
    assert (page["responseStatusStrg"], page["numOfMatches"], page["totalMatches"]) == ("MORE", 30, 42)
    await call("PUT", "UserInfoDetail/Delete", {"UserInfoDetail": {"mode": "all"}})
    assert "UserInfo" not in await listed()
    assert await gate.found("employeeNoString", employeeNoString="7") == ["7"]
