"""Any bytes give a value or a WireError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punchbench.wire.errors import WireError
from punchbench.wire.hikvision.documents import dump_json, load_json, load_xml
from punchbench.wire.hikvision.events import decode_page
from punchbench.wire.hikvision.notifications import decode_push, encode_push
from punchbench.wire.hikvision.status import status_fields
from punchbench.wire.hikvision.times import TimeSettings, decode_time_settings, encode_time_settings, parse_time

ROW = {"major": 5, "minor": 38, "time": "2026-10-29T11:30:00+05:45", "serialNo": 7, "employeeNoString": "007"}
PAGE = {"totalMatches": 1, "responseStatusStrg": "OK", "numOfMatches": 1, "InfoList": [ROW]}
ALERT = {"dateTime": ROW["time"], "AccessControllerEvent": {"majorEventType": 5, "subEventType": 38, "serialNo": 7}}
SAMPLES = [
    dump_json({"AcsEvent": PAGE}),
    encode_time_settings(TimeSettings(True, ROW["time"], "CST-5:45:00")),
    encode_push(ALERT, "event_log", b"\xff\xd8")[1],
    encode_push(ALERT, "xml")[1],
    ROW["time"].encode(),
]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@st.composite
def damaged(draw):
    sample = draw(st.sampled_from(SAMPLES))
    at = draw(st.integers(0, len(sample)))
    return sample[:at] + draw(st.binary(max_size=4)) + sample[at + draw(st.sampled_from([0, 1, 4, 9999])) :]


def decode_every_way(data):
    for decode in (load_json, load_xml, decode_page, decode_push, decode_time_settings, status_fields):
        with suppress(WireError):
            decode(data)
    with suppress(WireError):
        parse_time(data.decode("latin-1"))


@given(st.binary() | damaged())
def test_any_bytes(data):
    decode_every_way(data)


@given(st.sampled_from([*ROW, *PAGE, *ALERT, "subEventType", "attendanceStatus"]), values)
def test_any_value_in_any_field(key, value):
    page = PAGE | {"InfoList": [ROW | {key: value}]} | {key: value}
    alert = ALERT | {"AccessControllerEvent": ALERT["AccessControllerEvent"] | {key: value}} | {key: value}
    decode_every_way(json.dumps({"AcsEvent": page} | alert).encode())


@given(values)
def test_the_terminals_layout_is_still_json(value):
    assert json.loads(dump_json({"key": value})) == {"key": value}


def test_a_page_with_fewer_rows_than_it_states_is_an_error():
    with pytest.raises(WireError, match="holds 1 events"):
        decode_page(dump_json({"AcsEvent": PAGE | {"numOfMatches": 2}}))


def test_a_row_with_no_real_date_does_not_hide_the_others():
    rows = [ROW | {"time": "2026-02-30T10:00:00+05:45"}, ROW]
    page = decode_page(dump_json({"AcsEvent": PAGE | {"numOfMatches": 2, "InfoList": rows}}))
    assert [event.digits is None for event in page.events] == [True, False]
