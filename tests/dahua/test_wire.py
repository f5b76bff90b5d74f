import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punchbench.timebase.moments import HOUR, wall_of
from punchbench.timebase.zones import Change, RuleZone, Summer, parse_offset, parse_zone
from punchbench.wire.dahua import cgi, records, zones
from punchbench.wire.dahua.access_user import decode_users
from punchbench.wire.dahua.records import Row
from punchbench.wire.digest import DigestSigner, credentials_match, digest_response, parse_digest
from punchbench.wire.errors import WireError
from punchbench.wire.pictures import jpeg

PAGE = records.encode_page([records.encode_row(Row(7, 1793252700, "0108")), records.encode_row(Row(8, 5))]).encode()
printable = st.text(st.characters(categories=["L", "N", "P", "S", "Z"]), max_size=12)


def test_the_vendors_digest_vector():
    uri = "/cgi-bin/magicBox.cgi?action=getLanguageCaps"
    given = ("admin", "abcd1234", "Device_00408CA5EA04", "000562fd20ef95ad", "00000001", "0a4f113b", "GET", uri)
    assert digest_response(*given) == "dfd0f24bed4c336d20c8f0729dd5dbc8"


def test_a_signed_header_matches_only_its_own_user_password_and_method():
    signer = DigestSigner("admin", "pässword", parse_digest('Digest realm="Login to a, b", qop="auth", nonce=41'))
    signer.header("GET", "/")
    fields = parse_digest(signer.header("GET", "/a?b=[1],2"))
    assert (fields["nc"], fields["nonce"], fields["uri"]) == ("00000002", "41", "/a?b=[1],2")
    assert credentials_match(fields, "admin", "pässword", "Login to a, b", "GET")
    assert not credentials_match(fields, "admin", "password", "Login to a, b", "GET")
    assert not credentials_match(fields, "other", "pässword", "Login to a, b", "GET")
    assert not credentials_match(fields, "admin", "pässword", "Login to a, b", "POST")


@given(st.text())
def test_no_other_header_logs_in(text):
    assert parse_digest(f"Basic {text}") is None
    assert not credentials_match(parse_digest(f"Digest {text}"), "admin", "secret", "realm", "GET")


@pytest.mark.parametrize(
    ("index", "offset"),
    [
        (0, "+00:00"),
        (7, "+05:00"),
        (9, "+05:45"),
        (13, "+08:00"),
        (19, "+13:00"),
        (23, "-03:30"),
        (33, "-04:30"),
        (39, "+12:45"),
    ],
)
def test_the_zone_is_an_index(index, offset):
    settings = {"NTP.TimeZone": str(index), "Locales.DSTEnable": "false"}
    assert zones.decode_zone(settings) == RuleZone(parse_offset(offset))


changes = st.builds(Change, st.integers(1, 12), st.integers(1, 5), st.integers(0, 6), st.integers(0, 30 * HOUR))
summers = st.builds(Summer, st.sampled_from([HOUR, HOUR // 2]), changes, changes)


@given(st.builds(RuleZone, st.integers(-48, 56).map(lambda quarters: quarters * 900), st.none() | summers))
def test_the_nearest_zone_survives_the_wire(zone):
    nearest = zones.nearest_zone(zone)
    assert zones.decode_zone(zones.encode_zone(nearest)) == nearest
    assert abs(nearest.standard - zone.standard) <= HOUR // 2
    assert bool(nearest.summer) == bool(zone.summer and zone.summer.amount == HOUR)


def test_berlins_rule_is_the_last_sunday():
    rule = parse_zone("Europe/Berlin").as_rule(float(wall_of(2026, 1, 1)))
    settings = zones.encode_zone(zones.nearest_zone(rule))
    assert [settings[f"Locales.DSTEnd.{key}"] for key in ("Month", "Week", "Day", "Hour")] == ["10", "-1", "0", "3"]


numbers = st.integers(0, 2**32)
any_row = st.builds(
    Row, numbers, numbers, printable, numbers, st.booleans(), numbers, st.none() | numbers, st.just(0), *[printable] * 3
)


@given(st.lists(any_row, max_size=12))
def test_pages_survive_the_wire(rows):
    assert records.decode_page(records.encode_page(list(map(records.encode_row, rows))).encode()) == rows


def test_a_page_that_is_cut_anywhere_is_never_a_shorter_page():
    whole = records.decode_page(PAGE)
    for size in range(len(PAGE)):
        with contextlib.suppress(WireError):
            assert records.decode_page(PAGE[:size]) == whole


def test_a_name_cannot_add_lines():
    row = Row(1, 2, "3", name="x\r\nrecords[0].Status=0")
    assert records.encode_page([records.encode_row(row)]).count("\r\nrecords[0].Status=") == 1


def test_a_row_without_a_status_was_granted_and_an_exit_reader_means_out():
    body = (
        b"found=1\r\nrecords[0].CreateTime=9\r\nrecords[0].RecNo=1\r\nrecords[0].Type=Exit\r\nrecords[0].UserID=7\r\n"
    )
    [row] = records.decode_page(body)
    assert (row.granted, records.DIRECTIONS[row.state]) == (True, "out")


@given(st.binary(max_size=40), st.integers(0, len(PAGE)), st.integers(0, 9))
def test_any_bytes_give_a_value_or_a_wire_error(junk, place, removed):
    text = junk.decode("latin-1")
    settings = zones.encode_zone(RuleZone(0, Summer(HOUR, Change(3, 5, 0, 0), Change(10, 5, 0, 0))))
    settings[list(settings)[place % len(settings)]] = text
    for decode, data in [
        (records.decode_page, PAGE[:place] + junk + PAGE[place + removed :]),
        *((decode, junk) for decode in (records.decode_page, cgi.decode_lines, cgi.seconds_locked, decode_users)),
        (cgi.decode_time, text),
        (cgi.decode_query, text),
        (zones.decode_zone, settings),
    ]:
        with contextlib.suppress(WireError):
            decode(data)


@pytest.mark.parametrize("size", [0, 160, 5000, 140_000])
def test_a_picture_is_well_formed_at_any_size(size):
    picture, place = jpeg(size), 2
    while picture[place + 1] != 0xDA:
        assert picture[place] == 0xFF
        place += 2 + int.from_bytes(picture[place + 2 : place + 4])
    assert picture[:2] + picture[-2:] == b"\xff\xd8\xff\xd9"
    assert size <= len(picture) <= max(size, len(jpeg())) + 3
