import pytest
from hypothesis import given
from hypothesis import strategies as st

from punchbench.timebase.moments import format_wall, parse_wall
from punchbench.wire.errors import WireError
from punchbench.wire.zkteco import layouts, tables
from punchbench.wire.zkteco.describe import describe, request_name
from punchbench.wire.zkteco.packets import Code, Deframer, auth_data, decode_packet, encode_packet, frame
from punchbench.wire.zkteco.times import decode_time, encode_time, event_time, pack_date

COUNTS = (
    "5050827d58000000d0074c49582013000000000000000000000000000000000002000000000000000000000000000000"
    "000000000000000007000000000000000000000000000000f4010000f401000050c30000f4010000f201000050c30000"
)
EVENT = "5050827d28000000f401ac12010000003939393131313333330000000000000000000000000000000100120619112905"
# Each frame with its code, the layout of its data, and what that data says.
VECTORS = [
    ("5050827d08000000e80317fc00000000", Code.CONNECT, None, b""),
    ("5050827d08000000d5075bb2cf450000", Code.UNAUTHORISED, None, b""),
    ("5050827d0c0000004e044db0cf45010061c9323c", Code.AUTH, None, auth_data(45, 0x45CF)),
    ("5050827d08000000d0075fb2cf450100", Code.OK, None, b""),
    ("5050827d120000000b00b9e6f38d0c007e506c6174666f726d00", Code.READ_OPTION, None, b"~Platform\0"),
    (
        "5050827d1d000000d007714cf38d0c007e506c6174666f726d3d5a454d3736305f54465400",
        Code.OK,
        None,
        b"~Platform=ZEM760_TFT\0",
    ),
    (COUNTS, Code.OK, layouts.COUNTS, {"users": 2, "records": 0, "operations": 7, "record_capacity": 50000}),
    ("5050827d15000000d007a7625c3c150000b4130000b4130000cdef2300", Code.OK, layouts.BUFFER_READY, {"size": 5044}),
    ("5050827d10000000e005f9a95c3c160000000000b4130000", Code.READ_CHUNK, layouts.CHUNK_REQUEST, {"length": 5044}),
    ("5050827d10000000dc050da65c3c1600b4130000f0030000", Code.ANNOUNCE, layouts.BURST, {"packet_size": 1008}),
    ("5050827d0c000000dd0507fa0500160000000000", Code.DATA, None, bytes(4)),
    ("5050827d080000000d005094a06b0200", Code.READ_LOG, None, b""),
    ("5050827d10000000dc05158aa06b02007c000000f0030000", Code.ANNOUNCE, layouts.BURST, {"size": 124}),
    ("5050827d08000000d007b1f77c000200", Code.OK, None, b""),
    ("5050827d08000000c90065b9cf450200", Code.GET_TIME, None, b""),
    ("5050827d0c000000d0078f54cf450200002ccf31", Code.OK, None, (835660800).to_bytes(4, "little")),
    (EVENT, Code.EVENT, layouts.EVENTS[32], {"verify": 1, "time": event_time(parse_wall("2018-06-25 17:41:05"))}),
]


@pytest.mark.parametrize(("text", "code", "layout", "says"), VECTORS)
def test_vectors_decode_and_encode_to_the_same_bytes(text, code, layout, says):
    raw = bytes.fromhex(text)
    trickle = Deframer()
    assert [packet for byte in raw for packet in trickle.feed(bytes([byte]))] == [raw[8:]]
    assert Deframer().feed(raw + raw[:11]) == [raw[8:]]
    packet = decode_packet(raw[8:])
    assert packet.code == code
    if layout:
        fields = layout.parse(packet.data)
        assert {key: fields[key] for key in says} == says
        says = layout.build(fields)
    assert frame(encode_packet(code, packet.session, packet.reply, says)) == raw


def test_the_captured_49_byte_record():
    raw = bytes.fromhex("0100" + "31" + "00" * 23 + "0f8cc8333300" + "00" * 8 + "ff3235350000000000")
    [(user, time, state)] = tables.decode_rows(raw, tables.RECORD_LAYOUTS[49])
    assert (tables.text_of(user), format_wall(decode_time(time)), state) == ("1", "2026-09-23 11:54:52", 0)
    fields = {"number": 1, "user": user, "verify": 15, "time": time, "state": 0, "tail": layouts.NO_TEMPERATURE}
    assert tables.RECORD_LAYOUTS[49].pack(**fields) == layouts.RECORDS[49].build(fields) == raw


@pytest.mark.parametrize("group", [layouts.RECORDS, layouts.USERS, layouts.EVENTS])
def test_layouts_have_their_stated_sizes(group):
    assert all(layout.sizeof() == layouts.Flat(layout).codec.size == size for size, layout in group.items())


@pytest.mark.parametrize(
    ("key", "session", "data"),
    [(45, 0x45CF, "61c9323c"), (12, 0x45CF, "614d323c"), (123456, 0x8D6D, "297f3274"), (0, 0x45CF, "617d323c")],
)
def test_comm_keys(key, session, data):
    assert auth_data(key, session).hex() == data


@pytest.mark.parametrize(
    ("text", "value"),
    [("2025-02-28 23:59:59", 808617599), ("2025-03-01 00:00:00", 808876800), ("2099-12-31 23:59:59", 3214079999)],
)
def test_packed_times(text, value):
    assert encode_time(parse_wall(text)) == value
    assert format_wall(decode_time(value)) == text


def test_odd_times():
    assert decode_time(pack_date(2026, 2, 30)) is None
    assert format_wall(decode_time(encode_time(parse_wall("1999-06-01")))) == "2099-06-01 00:00:00"
    assert format_wall(decode_time(2**32 - 1)) == "2133-08-18 06:28:15"


@given(st.binary(max_size=300))
def test_the_checksum_is_the_folded_sum_of_words(data):
    packet = encode_packet(11, 0xFFF0, 7, data)
    padded = packet[:2] + packet[4:] + bytes(len(packet) % 2)
    total = sum(int.from_bytes(padded[at : at + 2], "little") for at in range(0, len(padded), 2))
    while total > 0xFFFF:
        total = (total & 0xFFFF) + (total >> 16)
    assert int.from_bytes(packet[2:4], "little") == total ^ 0xFFFF


def test_a_wrong_checksum_is_named():
    with pytest.raises(WireError, match="wrong checksum"):
        decode_packet(bytes.fromhex("e80318fc00000000"))


@given(st.lists(st.binary(max_size=60) | st.binary(max_size=100).map(frame), max_size=6), st.integers(1, 50))
def test_any_bytes_in_any_split_give_packets_or_a_wire_error(pieces, step):
    def outcome(chunks):
        deframer = Deframer()
        try:
            return [packet for chunk in chunks for packet in deframer.feed(chunk)]
        except WireError:
            return "refused"

    stream = b"".join(pieces)
    assert outcome(stream[at : at + step] for at in range(0, len(stream), step)) == outcome([stream])


@given(st.binary(max_size=150), st.integers(0, 4))
def test_decoders_raise_only_wire_errors(data, count):
    assert isinstance(describe(data), str)
    assert isinstance(request_name(data), str | None)
    for decode in (
        decode_packet,
        tables.decode_counts,
        tables.table_body,
        lambda body: tables.decode_users(body, count),
        lambda body: tables.decode_rows(body, tables.RECORD_LAYOUTS[16]),
    ):
        try:
            assert decode(data) is not None
        except WireError as error:
            assert str(error)
