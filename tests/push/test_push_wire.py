from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.wire.errors import WireError
from punchbench.wire.push_terminal import frames, messages
from punchbench.wire.zkteco.adms import commands, handshake, text, uploads

PIECES = [b"<Message>", b"</Message>", b"<Event>", b"</Event>", b"<DeviceSerialNo>7</DeviceSerialNo>", b"\0", b"&amp;"]
PIECES += [b"GET OPTION FROM: 7\n", b"TimeZone=", b"Delay=", b"OPLOG ", b"C:1:", b"\t", b"\n", b"9" * 5000, b"OK"]
NOISE = st.lists(st.sampled_from(PIECES) | st.binary(max_size=8), max_size=12).map(b"".join)


@settings(deadline=None)
@given(NOISE, st.lists(st.integers(0, 200), max_size=4))
def test_any_bytes_in_any_split_give_the_same_frames(data, cuts):
    splitter = frames.FrameSplitter()
    found = [frame for a, b in pairwise([0, *sorted(cuts), None]) for frame in splitter.feed(data[a:b])]
    assert found == frames.FrameSplitter().feed(data)
    for frame in found:
        with suppress(WireError):
            assert messages.decode_message(frame).time
        assert not messages.acknowledges(frame, "TimeLog", 1)


@settings(deadline=None)
@given(NOISE)
def test_any_adms_body_gives_a_value_or_a_wire_error(body):
    assert len(uploads.decode_punches(body)) == len(text.lines_of(body))
    assert len(uploads.decode_operations(body)) + len(commands.decode_commands(body)) <= len(text.lines_of(body))
    with suppress(WireError):
        options = handshake.decode_options(body)
        assert options.poll_delay >= 1 and abs(options.offset) <= 15 * 3600


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_text_in_a_field_stays_text(value):
    assert frames.decode_frame(frames.encode_frame({"A": value, "B": 1})[:-1]) == {"A": value, "B": "1"}


def test_a_picture_past_the_frame_limit_is_left_out():
    frame = frames.encode_frame({"UserID": 7, "LogImage": "A" * 3 * frames.FRAME_LIMIT, "After": 1})
    splitter = frames.FrameSplitter()
    (found,) = [each for at in range(0, len(frame), 50_000) for each in splitter.feed(frame[at : at + 50_000])]
    assert frames.decode_frame(found) == {"UserID": "7", "LogImage": "", "After": "1"}


def test_any_other_frame_past_the_limit_is_refused():
    with pytest.raises(WireError, match="over the limit of 1 MiB"):
        frames.FrameSplitter().feed(b"<" * (frames.FRAME_LIMIT + 1))


@pytest.mark.parametrize(
    ("value", "minutes"), [("8", 480), ("-5", -300), ("330", 330), ("-210", -210), ("5.5", 300), ("12", 480), ("", 480)]
)
def test_time_zone_as_a_terminal_reads_it(value, minutes):
    assert handshake.decode_zone(value) == minutes * 60


def test_an_attendance_line_with_eleven_fields():
    line = "7\t2025-01-29 06:58:48\t0\t15\t0\t0\t0\t0\t0\t0\t10881\n"
    assert uploads.encode_punch("7", "2025-01-29 06:58:48", "in", "face", 10881, 11) == line
    assert uploads.decode_punches(line.replace("\n", "\r\n").encode()) == [("7", "2025-01-29 06:58:48", "in")]
