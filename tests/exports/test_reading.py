"""Every format, and the ways in which people save a file, give the same rows."""

import contextlib
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.scenarios.exports.formats import parse_columns
from punchbench.scenarios.exports.tables import Refusal
from support import script_of
from support.exports import attlog, imported

SAMPLES = Path(__file__).parent / "samples"
ROWS = [
    ("207", "2026-03-09 08:57:04", "in"),
    ("31", "2026-03-09 17:32:11", "out"),
    ("1207", "2026-03-13 00:02:09", "in"),
    ("207", "2026-03-13 12:40:00", "out"),
]
IVMS = (SAMPLES / "ivms.csv").read_text()
USB = "No\tEnNo\tName\tDateTime\n"


def history(source, **options):
    text, remarks = imported(source if isinstance(source, bytes) else source.encode(), **options)
    rows = yaml.load(text, yaml.BaseLoader)["terminals"]["gate"]["history"]
    return rows, [remark for remark in remarks if "left out" in remark]


def rows_of(source, **options):
    rows, left_out = history(source, **options)
    assert left_out == []
    return [(row["user"], row["time"], row.get("direction")) for row in rows]


def times_of(*times, **options):
    table = "Who;When\n" + "".join(f"7;{time}\n" for time in times)
    return [time for _, time, _ in rows_of(table, columns="user=Who,time=When", **options)]


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_each_format(sample):
    expected = {
        "biotime.csv": [(user, time[:-2] + "00", direction) for user, time, direction in ROWS],
        "GLG_002.TXT": [(user, time, None) for user, time, _ in ROWS],
    }
    assert rows_of(sample.read_bytes()) == expected.get(sample.name, ROWS)
    assert not re.search("Mira|Thapa|Oskar|Lund|Stores", str(imported(sample.read_bytes())))


SAVED = {
    "semicolons": IVMS.replace(",", ";"),
    "tabs": IVMS.replace(",", "\t"),
    "old Mac line ends": IVMS.replace("\n", "\r"),
    "doubled line ends": IVMS.replace("\n", "\r\r\n"),
    "a byte-order mark": IVMS.encode("utf-8-sig"),
    "UTF-16": IVMS.encode("utf-16"),
    "UTF-16 with no mark": IVMS.encode("utf-16-be"),
    "a name in GBK": IVMS.replace("Mira Thapa", "王芳").encode("gbk"),
    "title rows": "sep=,\nOriginal Records\nExported,2026-03-14 10:00\n\n" + IVMS,
    "blank rows": IVMS.replace("\n", "\n\n,,,\n  \n"),
    "quoted cells": re.sub(r"([^,\n]+)", r'"\1"', IVMS),
    "spaces": IVMS.replace(",", " , "),
    "headings in capitals": IVMS.upper().replace("GATE_DOOR", "Gate_Door"),
    "columns reversed": "".join(",".join(line.split(",")[::-1]) + "\n" for line in IVMS.splitlines()),
    "two files joined": IVMS.replace("'1207", "\ufeff" + IVMS.splitlines()[0] + "\n'1207"),
    "a line break in a name": IVMS.replace("Mira Thapa", '"Mira\nThapa"'),
    "a stray quote": IVMS.replace("Mira Thapa", '"Mira Thapa'),
    "a stray quote at the end of a row": IVMS.replace("Original", '"Original'),
    "ids as formulas": re.sub(r"'(\d+)", r'="\1"', IVMS),
    "ids as floats": re.sub(r"'(\d+)", r"\1.0", IVMS),
    "ids with thousands marked": IVMS.replace("'1207", '"1,207"'),
    "NUL padding": IVMS + "\0" * 500,
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_same_scenario(how):
    source = SAVED[how]
    assert imported(source if isinstance(source, bytes) else source.encode()) == imported(IVMS.encode())


@pytest.mark.parametrize(
    ("sample", "change"),
    [
        ("AGL_001.TXT", lambda cells: [*cells, ""]),
        ("AGL_001.TXT", lambda cells: [*cells, "", "Remarks"]),
        ("AGL_001.TXT", lambda cells: ["", *cells[::-1]]),
        ("1_attlog.dat", lambda cells: [*cells[:2], *(f"{cell}.0" for cell in cells[2:])]),
    ],
)
def test_a_terminals_own_file_that_has_been_through_a_spreadsheet(sample, change):
    lines = (SAMPLES / sample).read_text().splitlines()
    assert rows_of("".join("\t".join(change(line.split("\t"))) + "\n" for line in lines)) == ROWS


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-19T17:05:00.250",
        "2026/3/19 17:05",
        "19.03.2026 17:05",
        "3/19/2026 5:05 PM",
        "03-19-2026  05:05:00p.m.",
        "19-Mar-26 17:05:00",
        "Thu, March 19, 2026 17:05",
        "2026年3月19日 17:05",
        "19/03/2026 17:05 A3P3",
        "20260319170500",
        "46100.7118055556",
        "46100,7118055556",
        "2026-03-19T11:20:00Z",
        "2026-03-19T17:05:00+08:00",
        "1773919200",
    ],
)
def test_spellings_of_a_time(spelling):
    assert times_of(spelling) == ["2026-03-19 17:05:00"]


def test_noon_and_midnight():
    assert times_of("2026-03-19 12:05 AM", "2026-03-19 12:05 PM") == ["2026-03-19 00:05:00", "2026-03-19 12:05:00"]


def test_where_day_and_month_cannot_be_told_apart_the_flag_is_named():
    with pytest.raises(Refusal, match="--day-first for 9 March 2026 or --month-first for 3 September 2026") as refusal:
        times_of("03/03/2026 08:00", "09/03/2026 08:00")
    assert refusal.value.line == 3
    assert times_of("09/03/2026 08:00", first="day") == ["2026-03-09 08:00:00"]
    assert times_of("09/03/2026 08:00", first="month") == ["2026-09-03 08:00:00"]
    assert times_of("09/03/2026 08:00", "13/03/2026 08:00")[0] == "2026-03-09 08:00:00"


def test_dates_that_contradict_each_other_are_refused():
    with pytest.raises(Refusal, match="cannot have the day first"):
        times_of("13/03/2026 08:00", "03/14/2026 08:00")


def test_a_year_of_two_digits_may_come_first():
    with pytest.raises(Refusal, match="--year-first"):
        times_of("26/03/09 08:00")
    assert times_of("26/03/09 08:00", "26/03/10 08:00")[0] == "2026-03-09 08:00:00"
    assert times_of("13/03/26 08:00", "14/03/26 08:00")[0] == "2026-03-13 08:00:00"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"7\t2026-03-09 25:00:00\t1\t0\t1\t0", "not a date with a time"),
        (b"7\t2026-03-09\t1\t0\t1\t0", "not a date with a time"),
        (b"7\t2026-03-\xe99 08:00:00\t1\t0\t1\t0", "not a date with a time"),
        (b"7\xe9\t2026-03-09 08:00:00\t1\t0\t1\t0", "damaged"),
        (b"\t2026-03-09 08:00:00\t1\t0\t1\t0", "no user id"),
        (b"#N/A\t2026-03-09 08:00:00\t1\t0\t1\t0", "no user id"),
        (b"1.23E+11\t2026-03-09 08:00:00\t1\t0\t1\t0", "rounded"),
        (b"7\t2026-03-09 08:00:00\t1\t90\t90\t0", "filler"),
        (b"7\t1970-01-01 08:00:00\t1\t0\t1\t0", "no date before 2000"),
        (b"7\t2165-01-01 08:00:00\t1\t0\t1\t0", "the year 2165"),
        (b"      20", "no time"),
    ],
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_an_unreadable_row_is_reported_with_its_line(line, reason, place):
    lines = attlog(row[:2] for row in ROWS).splitlines()
    source = b"\r\n".join([*lines[:place], line, *lines[place:]])
    rows, [remark] = history(source)
    assert len(rows) == 4
    assert remark.startswith(f"line {place + 1}: left out") and reason in remark
    with pytest.raises(Refusal, match="--strict"):
        imported(source, strict=True)


@pytest.mark.parametrize("cut", ["05:32", "05:32:11"])
def test_a_time_that_is_cut_off_is_not_misread(cut):
    rows, left_out = history(f"{USB}1\t7\t\t2026-03-09 08:57:04AM\n2\t7\t\t2026-03-09 {cut}")
    assert (len(rows), left_out) == (1, ["line 3: left out: its time is cut off"])


def test_every_line_is_named_however_many_are_left_out():
    _, left_out = history(attlog([("7", "2026-03-09 08:00:00")] * 40 + [("7", "?")] * 30))
    assert left_out[19].startswith("line 60:") and left_out[20:] == ["left out as well: lines 61-70"]


def test_a_date_that_does_not_exist_is_a_garbled_record():
    rows, _ = history(attlog([("1", "2026-02-27 09:00:00"), ("2", "2026-02-30 09:00:00")]))
    assert [row.get("garbled") for row in rows] == [None, "true"]


def test_a_mapping_by_heading_or_by_number():
    table = "Nr;Tag;Uhrzeit;Ausweis, Nr;Art;Wie\n1;13.03.2026;08:00;A-007;Entry;Card\n"
    expected = [{"user": "A-007", "time": "2026-03-13 08:00:00", "direction": "in", "method": "card"}], []
    assert history(table, columns="user=ausweis, nr,date=Tag,time=Uhrzeit,direction=Art,method=Wie") == expected
    assert history(table, columns="user=4,date=2,time=3,direction=5,method=6") == expected


@pytest.mark.parametrize("mapping", ["user=1", "usr=1,time=2", "user=0,time=2", "user=1,user=2,time=3", "user,time"])
def test_a_wrong_mapping(mapping):
    with pytest.raises(ValueError):
        parse_columns(mapping)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        pytest.param(b"7\n" * 300_000, "over the limit", id="long"),
        (USB.encode(), "no rows"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"<html><p>Sign in", "no table"),
        (b"Row,When,Door,State,User\n1,2026-03-09 08:00,1,0,207\n", "--columns"),
        (USB.encode() + b"1\t7\t\t2026-03-09 08:00\n" + b"2\t7\t\t?\n" * 2, "most of them"),
    ],
)
def test_what_is_no_export_is_refused(source, cause):
    with pytest.raises(Refusal, match=cause):
        imported(source)


def test_ids_stay_text():
    users = ["007", "no", "a: b", "#1", "{x}", 'say "x"', "\\n", "राम"]
    text, _ = imported(attlog((user, "2026-03-09 08:00:00") for user in users))
    assert [punch.user for punch in script_of(text).units["gate"].history] == users


@settings(max_examples=150, deadline=None)
@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.data())
def test_a_damaged_file_gives_a_valid_scenario_or_a_refusal(sample, data):
    source = sample.read_bytes()
    at = data.draw(st.integers(0, len(source)))
    damage = data.draw(st.binary(max_size=6) | st.text('0123456789:-/\t,"\n<![', max_size=6).map(str.encode))
    with contextlib.suppress(Refusal):
        text, _ = imported(source[:at] + damage + source[at + data.draw(st.integers(0, 6)) :])
        assert script_of(text).units["gate"].history
