import base64
from itertools import permutations

import pytest

from support.platform_api import in_office, office_test

JPEG = b"\xff\xd8\xff\xe0 a picture \xff\xd9"


def encoded(picture):
    return base64.b64encode(picture).decode()


@office_test
async def test_a_resend_is_stored_once_and_real_punches_are_never_merged(office):
    await office.employ("7", "8")
    first = {"trans_id": "1"}
    assert await office.push(first, first, {"trans_id": "2"}) == ["stored", "repeat", "stored"]
    after_a_wipe = [first | {"time": "2026-10-29 10:00:00"}, first | {"user": "8"}]
    assert await office.push(first, *after_a_wipe) == ["repeat", "stored", "stored"]
    assert len(await office.rows("events")) == 4


@office_test
async def test_without_ids_a_punch_is_its_terminal_user_and_time(office):
    await office.employ("7", "8")
    assert await office.push({}, {}, {"user": "8"}, {"terminal": "T2"}) == ["stored", "repeat", "stored", "parked"]


@pytest.mark.parametrize("order", sorted(set(permutations(["poll", "poll", "1", "1", "2"])))[::3], ids="-".join)
def test_two_pushed_punches_and_their_polled_copy_are_two_in_any_order(order):
    async def test(office):
        for path in order:
            await (office.poll({}) if path == "poll" else office.push({"trans_id": path}))
        return await office.rows("punches", "trans_id", "polled")

    rows = in_office(test)
    assert sorted(trans_id for trans_id, _ in rows) == ["1", "2"]
    assert sum(polled for _, polled in rows) == 1


@office_test
async def test_the_drift_guard_holds_to_the_second_and_spares_old_pushes(office):
    await office.employ("7")
    times = ["2026-10-30 11:00:00", "2026-10-30 11:00:01", "2026-10-28 11:00:01", "2026-10-28 10:59:59"]
    punches = [{"time": time} for time in times]
    assert await office.poll(*punches) == ["stored", "future", "stored", "too-old"]
    assert await office.poll(*punches, mode="historical") == ["repeat", "future", "repeat", "stored"]
    assert await office.push({"time": "2000-01-01 00:00:00"}, punches[1]) == ["stored", "aside"]


@office_test
async def test_records_that_can_never_be_valid_are_shown_once_and_block_nothing(office):
    await office.employ("7")
    times = ["2026-02-30 09:00:00", "9999-12-31 23:59:59", "0001-01-01 00:00:00", "", "2027-10-29 09:00:00"]
    bad = [*({"time": time} for time in times), {"user": ""}, {"user": "7" * 200}]
    assert await office.push(*bad, *bad, {}) == ["aside"] * 14 + ["stored"]
    reasons = [reason for (reason,) in await office.rows("aside", "reason")]
    assert len(reasons) == 7
    assert "not a real date" in reasons[0]
    assert reasons[4] == "dated over 24 h ahead"


@office_test
async def test_an_event_carries_its_source_status_direction_and_offset(office):
    await office.employ("7")
    await office.push({"direction": "in", "offset": 19800}, {"time": "2026-10-29 10:00:00", "offset": 10**30})
    phone = {"employee": "7", "direction": "out", "time": "2026-10-29 10:45"}
    assert [(await office.post("/api/events", phone))["result"] for _ in "12"] == ["stored", "repeat"]
    assert await office.rows("events", "source", "status", "direction", "offset") == [
        ("Biometric", "Approved", "in", "+05:30"),
        ("Biometric", "Approved", "none", "+05:45"),
        ("Phone", "Approved", "out", "+05:45"),
    ]
    assert await office.rows("days", "last", "punches") == [("2026-10-29 10:45:00", 3)]
    assert len(await office.rows("punches")) == 2
    await office.post("/api/events", {"employee": "nobody"}, 404)
    await office.post("/api/events", {"employee": "7", "time": "2027-01-01"}, 400)


@office_test
async def test_a_good_photo_comes_back_and_a_bad_one_costs_only_itself(office):
    await office.employ("7")
    photos = [encoded(JPEG), "*é*", encoded(JPEG[:-2]), encoded(JPEG + bytes(256 << 10))]
    assert await office.push(*({"trans_id": str(n), "photo": each} for n, each in enumerate(photos))) == ["stored"] * 4
    good, *bad = await office.rows("events")
    answer = await office.fetch(f"/api/photo?id={good['id']}")
    assert (answer.body, answer.headers["Content-Type"]) == (JPEG, "image/jpeg")
    assert [row["photo_skipped"].partition(":")[0] for row in bad] == ["corrupt", "corrupt", "oversized"]
    assert (await office.fetch(f"/api/photo?id={bad[0]['id']}")).status == 404


@office_test
async def test_users_resolve_by_mapping_then_code_then_unique_suffix(office):
    await office.employ("1", "2", "A-2", "A-3", "A-4", "B-4", "M", "N")
    mappings = [{"user": "1", "employee": "M"}, {"user": "1", "employee": "N", "terminal": "T2"}]
    await office.post("/api/mappings", {"mappings": mappings})
    await office.post("/api/claims", {"terminals": ["T2"]})
    await office.push(*({"user": user} for user in "12345%_"), {"user": "1", "terminal": "T2"})
    expected = ["M", "2", "A-3", None, None, None, None, "N"]
    assert await office.rows("punches", "employee") == [(code,) for code in expected]


@office_test
async def test_a_mapping_or_a_new_employee_releases_only_their_own_punches(office):
    await office.employ("E")
    await office.push({}, {"time": "2026-10-27 09:00:00"}, {"user": "8"}, {"user": "9"})
    assert await office.post("/api/mappings", {"mappings": [{"user": "7", "employee": "E"}]}) == {"released": 2}
    assert await office.employ("A-9", "B-9", "A-8") == 1
    assert await office.rows("days", "employee", "date") == [
        ("A-8", "2026-10-29"),
        ("E", "2026-10-27"),
        ("E", "2026-10-29"),
    ]
    assert await office.rows("parked", "user") == [("9",)]


@office_test
async def test_a_request_that_fails_stores_nothing(office):
    await office.employ("E")
    mappings = [{"user": "7", "employee": "E"}, {"user": "8", "employee": "F"}]
    assert "'F'" in (await office.post("/api/mappings", {"mappings": mappings}, 404))["detail"]
    assert await office.rows("mappings") == []


@office_test
async def test_an_unclaimed_terminal_waits_for_its_claim_whatever_is_mapped(office):
    assert await office.push({"terminal": "T2"}) == ["parked"]
    assert await office.employ("7") == 0
    assert await office.rows("terminals", "serial", "claimed") == [("T1", True), ("T2", False)]
    assert await office.post("/api/claims", {"terminals": ["T2"]}) == {"released": 1}
    assert await office.rows("days", "employee") == [("7",)]


@office_test
async def test_the_audit_trail_shows_who_needs_mapping(office):
    await office.employ("8")
    enrol = {"event": "admin", "action": "EnrollUserFP", "admin": "1", "trans_id": "1"}
    assert await office.push(enrol, enrol, enrol | {"user": "8"}) == ["stored", "repeat", "stored"]
    assert await office.rows("audit", "user", "admin", "employee") == [("7", "1", None), ("8", "1", "8")]
    await office.push(enrol | {"action": "DeleteCard"})
    assert await office.problems() == [("unmapped-user", "T1", "7")]
    await office.push(enrol | {"action": "DeleteUser"})
    assert await office.problems() == []
    assert await office.rows("punches") == []
