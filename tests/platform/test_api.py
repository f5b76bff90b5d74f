import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.wire import platform_api as api
from punchbench.wire.signing import signed_headers
from support.platform_api import in_office, office_test, record

LISTS = ["punches", "parked", "events", "days", "aside", "audit", "alerts", "employees", "mappings", "terminals"]
ODD = [10**30, -(10**30), 2**63, 0, -1, 1e308, float("nan"), True, None, [], {}, "", "\0", "\ud800", "é" * 5000]
ODD += ["9999-12-31 23:59:59", "0001-01-01 00:00:00", "1970-01-01 00:00:00", "2199-12-31 23:59:59", "'; --"]
LOG = record(trans_id="1", direction="in", offset=0, action="EnrollUserFP", admin="1", photo="AAAA")
MESSAGES = [
    (api.TIMELOG, {"logs": [LOG]}),
    (api.TIMELOG, {"logs": [LOG | {"event": "admin"}]}),
    (api.PUNCHES, {"mode": "historical", "punches": [record(offset=0)]}),
    (
        api.HEARTBEAT,
        {
            "terminals": [{"serial": "T1", "watermark": "2026-10-29 09:00", "error": "", "clock_error": 0}],
            "notices": [{"id": 1, "code": "c", "terminal": "T1", "text": ""}],
            "done": [1],
        },
    ),
    ("/api/commands", {"id": 0, "terminal": "T1", "action": "rewind", "seconds": 1}),
    ("/api/employees", {"employees": [{"code": "7", "roster": [{"start": "09:00", "end": "17:00"}]}]}),
    ("/api/mappings", {"mappings": [{"user": "7", "employee": "7", "terminal": "T1"}]}),
    ("/api/claims", {"terminals": ["T1"]}),
    ("/api/events", {"employee": "7", "time": "2026-10-29 01:00", "source": "Web"}),
]


def with_one_odd_value(value):
    if isinstance(value, dict):
        yield from (value | {key: odd} for key, inner in value.items() for odd in with_one_odd_value(inner))
    elif isinstance(value, list):
        yield from ([odd] for odd in with_one_odd_value(value[0]))
    else:
        yield from ODD


@pytest.mark.parametrize(("path", "message"), MESSAGES)
def test_no_odd_value_breaks_a_request_a_view_or_a_background_job(path, message):
    async def test(office):
        await office.employ("7")
        await office.push({"time": "2026-10-28 12:00:00"}, {"time": "2026-10-29 01:00:00"})
        await office.post(path, message)
        for body in with_one_odd_value(message):
            assert await office.post(path, body, None) in (200, 400, 404), body
            await office.rows("days")
        await office.sleep(86400)
        for name in (*LISTS, "health"):
            assert (await office.fetch(f"/api/{name}")).status == 200

    in_office(test, "Europe/London")


@settings(max_examples=25, deadline=None)
@given(st.binary())
def test_any_bytes_are_a_clean_refusal(body):
    async def test(office):
        assert (await office.post(api.TIMELOG, body, 400))["error"] == "invalid"

    in_office(test)


@office_test
async def test_lists_are_filtered_and_paged_and_mistakes_are_named(office):
    await office.push(*({"user": user, "trans_id": str(n)} for n, user in enumerate("78787")))
    assert await office.rows("punches?user=7&after=1&limit=1", "id") == [(3,)]
    assert await office.rows("punches?user=7'%20OR%20''='") == []
    for query, cause in [
        ("usr=7", "did you mean 'user'"),
        ("limit=-1", "whole number"),
        ("after=" + "9" * 30, "whole"),
    ]:
        answer = await office.fetch(f"/api/punches?{query}")
        assert (answer.status, cause in json.loads(answer.body)["detail"]) == (400, True)
    assert (await office.fetch("/api/punches?user=%ff%00")).status == 400
    assert (await office.fetch("/api/%ff")).status == 404
    assert (
        "night_shift"
        in (await office.post("/api/employees", {"employees": [{"code": "7", "night": 1}]}, 400))["detail"]
    )


@office_test
async def test_every_path_needs_the_token_or_a_signature(office):
    for name in (*LISTS, "health", "photo?id=1"):
        assert (await office.http.request("GET", f"/api/{name}", None, {"Authorization": "Bearer wrong"})).status == 401
    config, now = office.stage.platform.config, office.stage.world.now()

    async def refusal(secret=config.secret, skew=0, signed=b"{}"):
        headers = signed_headers(config.key, secret, now + skew, "POST", api.PING, signed)
        return json.loads((await office.http.request("POST", api.PING, b"{}", headers)).body).get("error")

    assert [await refusal(skew=skew) for skew in (-301, -299, 299, 302)] == ["timestamp", None, None, "timestamp"]
    assert [await refusal("another secret"), await refusal(signed=b"[]")] == ["key", "key"]


@office_test
async def test_each_cause_has_its_own_signature_in_the_health_view(office):
    async def beat(error=None):
        await office.post(api.HEARTBEAT, {"terminals": [{"serial": "T1", "error": error}]})

    await office.post("/api/claims", {"terminals": ["PUSH"]})
    await office.push({"terminal": "PUSH", "event": "keepalive"})
    await beat("refused")
    assert await office.problems() == [("terminal-offline", "T1", None)]
    await office.sleep(16 * 60)
    assert await office.problems() == [("connector-stopped", None, None)]
    await beat()
    assert await office.problems() == [("terminal-offline", "PUSH", None)]
    await office.push({"terminal": "PUSH"})
    assert await office.problems() == [("unmapped-user", "PUSH", "7")]
