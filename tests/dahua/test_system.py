"""Logins, identity, the clock and settings, byte for byte."""

import asyncio
import re

from support.dahua import body_of, calling, status_of

TIME = "global.cgi?action=getCurrentTime"
SET = "global.cgi?action=setCurrentTime&time="
GET_CONFIG, SET_CONFIG = "configManager.cgi?action=getConfig&name=", "configManager.cgi?action=setConfig&"
CHALLENGE = (
    rb'HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Digest realm="Login to [0-9a-f]{32}", qop="auth", '
    rb'nonce="\d+", opaque="[0-9a-f]{40}"\r\nConnection: close\r\nSet-Cookie:secure; HttpOnly\r\n'
    rb"CONTENT-LENGTH: 0\r\n\r\n"
)


@calling()
async def test_any_path_is_challenged_and_basic_is_no_failed_login(gate):
    for authorization in (None, *["Basic YWRtaW46eA=="] * 4, 'Digest username="admin", nonce="1"'):
        line = await gate.send("/no/such/path", authorization)
        assert re.fullmatch(CHALLENGE, line.received)
        assert line.ending
    assert gate.station.facts.failed_logins == 0


@calling()
async def test_a_clock_read(gate):
    assert await gate.raw(TIME) == (
        b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/plain\r\nCONTENT-LENGTH: 28\r\n\r\n"
        b"result=2026-10-29 11:00:00\r\n"
    )


@calling()
async def test_three_wrong_passwords_lock_out_the_right_one_for_half_an_hour(gate):
    for _ in range(3):
        reply = await gate.raw(TIME, password="wrong")
        assert (status_of(reply), body_of(reply)) == (401, b"Error\r\nInvalid Authority!\r\n")
    reply = await gate.raw(TIME)
    assert status_of(reply) == 403
    assert body_of(reply) == b'{"ErrorCode":268632081,"Result":false,"RmLock":1800,"RmLogin":0}'
    await asyncio.sleep(1790)
    assert b'"RmLock":10,' in await gate.raw(TIME)
    await asyncio.sleep(10)
    assert await gate.status(TIME) == 200
    assert gate.station.facts.failed_logins == 3


@calling(firmware={"bad_password": 403, "lockout": False})
async def test_the_documented_refusal_and_no_lockout(gate):
    for _ in range(5):
        reply = await gate.raw(TIME, password="wrong")
        assert (status_of(reply), body_of(reply)) == (403, b"")
    assert await gate.status(TIME) == 200
    await gate.text(SET_CONFIG + "General.LockLoginEnable=true&General.LockLoginTimes=1&General.LoginFailLockTime=9")
    await gate.raw(TIME, password="wrong")
    assert b'"RmLock":9,' in await gate.raw(TIME)


async def statuses_under_one_nonce(gate, *signed_as):
    signer, target = await gate.signer(), f"/cgi-bin/{SET}2026-10-29%2011:00:00"
    return [status_of((await gate.send(target, signer.header("GET", uri or target))).received) for uri in signed_as]


@calling()
async def test_a_signature_over_the_decoded_target_passes_and_one_over_another_does_not(gate):
    assert await statuses_under_one_nonce(gate, "", f"/cgi-bin/{SET}2026-10-29 11:00:00", "/") == [200, 200, 401]


@calling(firmware={"digest_uri": "exact"})
async def test_an_exact_uri(gate):
    assert await statuses_under_one_nonce(gate, "", f"/cgi-bin/{SET}2026-10-29 11:00:00") == [200, 401]


@calling(firmware={"one_use_nonce": True})
async def test_a_nonce_for_one_use(gate):
    assert await statuses_under_one_nonce(gate, "", "") == [200, 401]


@calling(serial="7A0B1C2PAJ00001")
async def test_identity_and_reboot(gate):
    assert await gate.text("magicBox.cgi?action=getSerialNo") == "sn=7A0B1C2PAJ00001\r\n"
    info = await gate.fields("magicBox.cgi?action=getSystemInfo")
    assert list(info) == sorted(info)
    assert info["serialNumber"] == "7A0B1C2PAJ00001"
    signer = await gate.signer()
    assert await gate.text("magicBox.cgi?action=reboot") == "OK\r\n"
    await asyncio.sleep(1)
    assert status_of((await gate.send("/", signer.header("GET", "/"))).received) == 401


@calling()
async def test_the_old_dialects_errors(gate):
    for call in ("nothing.cgi", "magicBox.cgi?action=x", "recordFinder.cgi?action=factory.create", GET_CONFIG + "NT"):
        reply = await gate.raw(call)
        assert (status_of(reply), body_of(reply)) == (400, b"Error\r\nBad Request!\r\n")


@calling(firmware={"unknown_action": 501, "json_errors": True, "access_user": False, "encoded_brackets": False})
async def test_the_other_dialects_errors(gate):
    reply = await gate.raw("AccessUser.cgi?action=startFind")
    assert (status_of(reply), body_of(reply)) == (501, b"Error\r\nNot Implemented!\r\n")
    reply = await gate.raw("recordFinder.cgi?action=find&name=Nothing")
    assert (status_of(reply), body_of(reply)) == (400, b'{"code":285278242,"message":""}')
    assert await gate.status("eventManager.cgi?action=attach&codes=%5BAll%5D") == 400
    assert await gate.status("eventManager.cgi?action=attach&codes=[All]") == 200


@calling(firmware={"padded_time": False}, clock={"zone": "+08:00"})
async def test_a_set_takes_wall_time_in_one_form_and_leaves_the_zone(gate):
    for time in ("2026-10-29+12:00:00", "2026-10-29T12:00:00", "2026-10-29%2012:00:00Z", "2026-02-30%2001:00:00", ""):
        assert await gate.status(SET + time) == 400
    assert await gate.text(SET + "2027-1-2%203%3A04%3A05") == "OK\r\n"
    assert await gate.text(TIME) == "result=2027-1-2 3:04:05\r\n"
    assert await gate.text(GET_CONFIG + "NTP.TimeZone") == "table.NTP.TimeZone=13\r\n"


@calling()
async def test_a_set_within_the_tolerance_is_skipped(gate):
    await gate.text(SET_CONFIG + "NTP.Tolerance=60")
    await gate.text(SET + "2026-10-29%2011:00:59")
    assert await gate.text(TIME) == "result=2026-10-29 11:00:00\r\n"


@calling(clock={"zone": "+08:00", "mode": "ntp"})
async def test_ntp_undoes_a_set(gate):
    await gate.text(SET + "2026-10-29%2011:00:00")
    assert await gate.text(TIME) == "result=2026-10-29 11:00:00\r\n"
    await asyncio.sleep(600)
    assert await gate.text(TIME) == "result=2026-10-29 13:25:00\r\n"


@calling(clock={"mode": "ntp"}, firmware={"ntp_set": "ignored"})
async def test_ntp_ignores_a_set(gate):
    assert await gate.text(SET + "2026-10-29%2012:00:00") == "OK\r\n"
    assert await gate.text(TIME) == "result=2026-10-29 11:00:00\r\n"


@calling()
async def test_the_time_tables(gate):
    assert await gate.text(GET_CONFIG + "NTP") == (
        "table.NTP.Address=clock.isc.org\r\ntable.NTP.Enable=false\r\ntable.NTP.Port=123\r\ntable.NTP.TimeZone=9\r\n"
        "table.NTP.TimeZoneDesc=GMT+05:45\r\ntable.NTP.Tolerance=0\r\ntable.NTP.UpdatePeriod=10\r\n"
    )
    rule = [f"DST{end}.{key}" for end in ("End", "Start") for key in ("Day", "Hour", "Minute", "Month", "Week", "Year")]
    keys = ["DSTEnable", *rule, "TimeFormat", "WeekEnable", "WorkDay"]
    assert list(await gate.fields(GET_CONFIG + "Locales")) == [f"table.Locales.{key}" for key in keys]


@calling()
async def test_a_zone_or_a_summer_rule_moves_the_screen(gate):
    await gate.text(SET_CONFIG + "NTP.TimeZone=13")
    assert await gate.text(TIME) == "result=2026-10-29 13:15:00\r\n"
    await gate.text(SET_CONFIG + "Locales.DSTEnable=true&Locales.DSTStart.Month=3&Locales.DSTEnd.Month=11")
    assert await gate.text(TIME) == "result=2026-10-29 14:15:00\r\n"
    assert [(event.what, event.by) for event in gate.stage.history.events] == [("zone", "connector")] * 2


@calling()
async def test_a_bad_setting_changes_nothing(gate):
    before = await gate.text(GET_CONFIG + "All")
    for bad in ("NTP.TimeZone=40", "NTP.Port=x", "NTP.Zone=1", "Locales.DSTEnable=true&Locales.DSTEnd.Day=0"):
        assert await gate.status(f"{SET_CONFIG}NTP.Enable=true&{bad}") == 400
    assert await gate.text(GET_CONFIG + "All") == before


@calling()
async def test_a_plus_is_no_space_and_a_value_stays_one_line(gate):
    await gate.text(SET_CONFIG + "General.MachineName=Side+door%20%C3%A9%0D%0Ax")
    assert await gate.text("magicBox.cgi?action=getMachineName") == "name=Side+door é  x\r\n"
