"""Inputs that are hard on parsers. Each must give a value or a named error, and a valid scenario must play."""

import pytest

from support import decoders, result_of, scenario_text

DIGITS = b"9" * 5000
GATE = "terminals: {gate: {kind: KIND}}\n"


@pytest.mark.parametrize(
    "data",
    [
        b"[" * 100_000,
        b'{"AcsEvent":' * 50_000,
        b"<a>" * 50_000,
        b'<?xml version="1.0" encoding="nonsense"?><Message/>',
        b'<?xml version="1.0" encoding="utf-32"?><Time/>',
        b'{"AcsEvent":{"totalMatches":' + DIGITS + b"}}",
        b'{"AcsEvent":{"totalMatches":1e999,"numOfMatches":NaN,"responseStatusStrg":"OK","InfoList":[null]}}',
        b'{"eventType":"AccessControllerEvent","dateTime":"\\ud800","AccessControllerEvent":{"serialNo":1e999}}',
        b"found=" + DIGITS + b"\r\nrecords[" + DIGITS + b"].RecNo=" + DIGITS + b"\r\n",
        b"found=1\r\nrecords[0].RecNo=\xc2\xb2\r\nrecords[0].CreateTime=\xd9\xa3\r\n",
        b"GET OPTION FROM: 1\nDelay=" + DIGITS + b"\nTimeZone=inf\nErrorDelay=nan",
        b"Thu, 01 Jan " + DIGITS + b" 00:00:00 GMT",
        b"0000-00-00T00:00:00+99:99",
        b"9999-12-31T23:59:59-15:00",
        b"--" + b"\r\n--" * 50_000,
    ],
    ids=lambda data: repr(data[:30]),
)
def test_wire_decoders(data):
    assert decoders.wire(data) is None


@pytest.mark.parametrize(
    "body",
    [
        "zone: CST-5:45:00DST01:00:00,M3.5.0/99:99:99,M3.5.0/99:99:99\n" + GATE,
        "start: 2000-01-02\n" + GATE.replace("}}", ", clock: {skew: -29y}}}"),
        "start: 2097-12-31 23:59\npc: {skew: 100y}\n" + GATE.replace("}}", ", clock: {skew: 1y}}}"),
        "pc: {skew: -100y}\n" + GATE,
        GATE.replace("}}", ", history: [{user: 1, time: 1970-01-01}, {user: 1, time: 2199-12-31}]}}"),
        GATE.replace("}}", ", first_number: 2000000000, capacity: 1, serial: 'a/b c&<é'}}"),
        GATE.replace("}}", ", first_number: 0}}"),
    ],
)
@pytest.mark.parametrize("kind", ["zkteco", "zkteco_adms", "hikvision", "dahua", "push_terminal"])
def test_a_valid_scenario_at_the_limits_never_breaks_the_harness(kind, body):
    text = body.replace("KIND", kind) + "duration: 2m\nsettle: 0s\nsteps: [{at: 70s, punch: {user: 1}}]"
    assert decoders.scenario(scenario_text(text).encode()) is None
    result = result_of(text)
    assert result.logs == {}
    assert result.verdict != "failed"
