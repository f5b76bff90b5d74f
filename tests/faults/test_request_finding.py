from hypothesis import given
from hypothesis import strategies as st

from punchbench.stage.faults.requests import first_size, pattern_for
from punchbench.wire.zkteco.packets import Code, encode_packet, frame

REQUESTS = [
    frame(encode_packet(Code.READ_OPTION, 1, 2, b"~SerialNumber\0")),
    b'<?xml version="1.0"?><Message><Event>TimeLog</Event></Message>\0',
    b"GET /a HTTP/1.1\r\nHost: x\r\n\r\n",
    b"PUT /a HTTP/1.1\r\ncontent-length: 6\r\n\r\n\r\n\r\nGE",
    b"POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
]


def found_in(stream, size):
    unread, found = bytearray(), []
    for start in range(0, len(stream), size):
        unread += stream[start : start + size]
        while unread and (length := first_size(unread)):
            found.append(bytes(unread[:length]))
            del unread[:length]
    return found, bytes(unread)


@given(st.lists(st.sampled_from(REQUESTS)), st.integers(1, 200))
def test_requests_are_found_in_any_split(requests, size):
    assert found_in(b"".join(requests), size) == (requests, b"")


@given(st.lists(st.binary() | st.sampled_from([request[:20] for request in REQUESTS])), st.integers(1, 200))
def test_any_bytes_are_kept_in_order(pieces, size):
    found, unread = found_in(b"".join(pieces), size)
    assert b"".join(found) + unread == b"".join(pieces)


def test_a_word_is_no_substring_and_other_text_is_no_pattern():
    assert pattern_for("LOG").search("TimeLog")
    assert not any(map(pattern_for("log").search, ["AdminLog", "clear_log", "read_chunk users", "POST /RPC2_Login"]))
    assert pattern_for("cdata?sn").search("POST /iclock/cdata?SN=1")
    assert not pattern_for(".*").search("connect")
