"""The access log and the users."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.simulators.log import Record
from support.dahua import body_of, calling, status_of

FIND = "recordFinder.cgi?action=find&name=AccessControlCardRec"
CARDS = "recordUpdater.cgi?name=AccessControlCard&action="
PUNCH = "{at: 30m, punch: {user: 108, method: face}}"
HALF_PAST_ELEVEN = 1793252700
EACH_MINUTE = {"punches": 1100, "every": "1m"}  # the last is at 10:59
TEN_FIFTY_EIGHT = HALF_PAST_ELEVEN - 32 * 60


@calling([PUNCH], users={"108": "Asha Rai"}, first_number=550478)
async def test_a_record(gate):
    assert await gate.text(FIND) == "found=0\r\n"
    await gate.play()
    fields = (
        "AttendanceState=0|CardID=0|CardName=Asha Rai|CardNo=|CardType=0|CreateTime=1793252700|Door=0|ErrorCode=0|"
        "FaceIndex=0|FacilityCode=|HatColor=|HatType=0|Mask=0|Method=15|Notes=|Password=|ReaderID=1|RecNo=550478|"
        "RemainingTimes=0|ReservedInt=0|ReservedString=|RoomNumber=|Status=1|Type=Entry|URL=|UserID=108|UserType=0|"
        "VTONumber="
    )
    assert await gate.text(FIND) == "found=1\r\n" + "".join(f"records[0].{line}\r\n" for line in fields.split("|"))


def test_what_create_time_means():
    for clock, epoch, stamps in [
        ({}, "device_utc", [1793252700, 1793252700]),
        ({"zone": "+08:00"}, "device_utc", [1793244600, 1793244600]),
        ({"zone": "+08:00", "mode": "ntp"}, "device_utc", [1793252700, 1793252700]),
        ({}, "wall_clock", [1793273400, 1793252700]),
    ]:

        async def check(gate, stamps=stamps):
            await gate.play()
            assert [int((await gate.column("", key))[0]) for key in ("CreateTime", "CreateTimeRealUTC")] == stamps

        calling([PUNCH], clock=clock, firmware={"epoch": epoch, "real_utc": True})(check)()


@calling([f"{{at: 1m, noise: {{kind: {kind}, user: 9}}}}" for kind in ("refused", "stranger", "door", "alarm")])
async def test_noise_is_logged(gate):
    await gate.play()
    columns = [await gate.column("", field) for field in ("UserID", "Status", "ErrorCode", "Method", "ReaderID")]
    assert list(zip(*columns, strict=True)) == [
        ("9", "0", "20", "6", "1"),
        ("", "0", "16", "15", "1"),
        ("", "1", "0", "5", ""),
    ]


@calling(older=EACH_MINUTE)
async def test_the_cap_is_silent_and_conditions_are_ignored(gate):
    for query in ("", "&count=5000", f"&condition.StartTime={TEN_FIFTY_EIGHT}&beginNumber=1090"):
        assert await gate.column(query) == [str(number) for number in range(1, 1025)]
    assert await gate.column(f"&StartTime={TEN_FIFTY_EIGHT}&count=5000") == ["1099", "1100"]
    assert await gate.column(f"&StartTime={TEN_FIFTY_EIGHT - 60}&EndTime={TEN_FIFTY_EIGHT}&offset=1") == ["1099"]
    assert await gate.status(FIND + "&StartTime=2026-10-29%2010:00:00") == 400
    assert gate.station.facts.largest_transfer == 1024


@calling(
    older=EACH_MINUTE,
    firmware={"find_offset": "ignored", "large_count": "unfiltered", "end_bound": "exclusive", "row_cap": 50},
)
async def test_the_odd_searches(gate):
    assert await gate.column("&offset=1099&count=1") == ["1"]
    assert await gate.column("&offset=1099", action="doSeekFind") == ["1100"]
    assert await gate.column("&offset=1100", action="doSeekFind") == []
    assert await gate.column(f"&StartTime={TEN_FIFTY_EIGHT}&count=1025") == [str(number) for number in range(1, 51)]
    assert await gate.column(f"&StartTime={TEN_FIFTY_EIGHT - 60}&EndTime={TEN_FIFTY_EIGHT}") == ["1098"]


@calling(older={"punches": 7}, firmware={"find_offset": "required", "total_count": True})
async def test_the_documented_searches(gate):
    assert await gate.status(FIND) == 400
    assert (await gate.text(FIND + "&offset=0&count=2")).startswith("totalCount=7\r\nfound=2\r\n")


@calling([PUNCH], older={"punches": 3}, capacity=3, firmware={"after_wipe": "continues"})
async def test_a_full_ring_keeps_its_size(gate):
    await gate.play()
    assert await gate.column("") == ["2", "3", "4"]
    assert await gate.text(FIND.replace("find", "getQuerySize")) == "Size=3\r\ncount=3\r\n"
    await gate.text("recordUpdater.cgi?action=clear&name=AccessControlCardRec")
    gate.station.simulator.write(gate.terminal.new_record())
    assert await gate.column("") == ["5"]
    assert gate.stage.history.punches[-1].gone.by == "connector"


@settings(deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 9) | st.none(), max_size=30), st.integers(0, 9), st.integers(0, 9), st.integers(0, 3))
def test_a_search_agrees_with_a_plain_scan_whatever_the_clock_did(stamps, first, last, offset):
    @calling(capacity=8)
    async def check(gate):
        for stamp in stamps:
            gate.station.simulator.wipe() if stamp is None else gate.station.simulator.write(Record(stamp, 0, "1"))
        matches = [str(record.number) for record in gate.terminal.log.records if first <= record.stamp <= last]
        assert await gate.column(f"&StartTime={first}&EndTime={last}&offset={offset}&count=4") == matches[offset:][:4]

    check()


@calling(["{at: 1m, punch: {user: 007, method: card}}", PUNCH])
async def test_users_through_the_older_interface(gate):
    assert await gate.text(CARDS + "insert&UserID=007&CardName=Mira&CardNo=AB12") == "RecNo=1\r\n"
    assert await gate.status(CARDS + "insert&UserID=8") == 400
    assert await gate.status(CARDS + f"insert&UserID=8&CardNo=1&CardName={'%C3%A9' * 17}") == 400
    assert b'"code":286064929' in await gate.raw(CARDS + "insert&UserID=007&CardNo=1")
    assert b'"code":286064930' in await gate.raw(CARDS + "insert&UserID=8&CardNo=AB12")
    await gate.text(CARDS + "update&recno=1&ValidDateEnd=20271231%20235959")
    found = await gate.column("&condition.UserID=007", "ValidDateEnd", table="AccessControlCard")
    assert found == ["2027-12-31 23:59:59"]
    await gate.play()
    assert await gate.column("&condition.CardNo=AB12", "CardName") == ["Mira"]
    await gate.text(CARDS + "remove&recno=1")
    assert await gate.column("", "UserID", table="AccessControlCard") == ["108"]
    await gate.text(CARDS + "clear")
    assert not gate.terminal.users


@calling(firmware={"card_insert": False}, users={str(user): "Someone" for user in range(25)})
async def test_users_through_the_newer_interface(gate):
    assert await gate.status(CARDS + "insert&UserID=108&CardNo=AB") == 400
    for action, name in (("insertMulti", "Asha"), ("updateMulti", "Asha Rai")):
        body = json.dumps({"UserList": [{"UserID": "108", "UserName": name}]}).encode()
        assert await gate.text(f"AccessUser.cgi?action={action}", body) == "OK\r\n"
    assert await gate.text("AccessUser.cgi?action=startFind") == '{"Token":1,"Total":26,"Caps":20}'
    pages = [await gate.text(f"AccessUser.cgi?action=doFind&Token=1&Offset={at}&Count=99") for at in (0, 20)]
    assert [len(json.loads(page)["Info"]) for page in pages] == [20, 6]
    await gate.text("AccessUser.cgi?action=stopFind&Token=1")
    assert await gate.status("AccessUser.cgi?action=doFind&Token=1&Offset=0&Count=1") == 400
    assert (await gate.fields("AccessUser.cgi?action=list&UserIDList%5B0%5D=108"))["Users[0].UserName"] == "Asha Rai"
    await gate.text("AccessUser.cgi?action=removeMulti&UserIDList[0]=108")
    assert len(gate.terminal.users) == 25
    await gate.text("AccessUser.cgi?action=removeAll")
    assert not gate.terminal.users


@calling()
async def test_bad_bodies_get_the_devices_own_error_and_it_keeps_serving(gate):
    for body in (
        b'{"UserList":[',
        b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
        b"\xff\xfe",
        b"[" * 100_000,
        b'{"UserList":[{"UserID":"\\ud800"}]}',
        b'{"UserList":[{"UserID":"1"},{"UserID":"2","ValidTo":"never"}]}',
        b'{"UserList":[{"UserID":"1"}]}' + b" " * (1 << 20),
    ):
        reply = await gate.raw("AccessUser.cgi?action=insertMulti", body)
        assert (status_of(reply), body_of(reply)) == (400, b"Error\r\nBad Request!\r\n")
    assert not gate.terminal.users
    assert await gate.text(FIND) == "found=0\r\n"
