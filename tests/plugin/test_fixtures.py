"""The fixtures, with pyzk as the code under test."""

import socket
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from zk import ZK
from zk.exception import ZKError

from punchbench.scenarios.yaml_file import InvalidFile
from support.reports import SET_BACK


@contextmanager
def connected(terminal):
    device = ZK(terminal.host, terminal.port, timeout=30, password=int(terminal.password), ommit_ping=True).connect()
    yield device
    device.disconnect()


def read(terminal):
    with connected(terminal) as device:
        return [(record.user_id, record.timestamp) for record in device.get_attendance()]


def test_steps_reach_the_wire(punchbench_terminal):
    bench = punchbench_terminal("zkteco", clock={"skew": "10m"}, history=[{"user": 5, "time": "2026-10-28 09:00"}])
    bench.advance(timedelta(minutes=30))
    bench.do(punch={"user": "007", "count": 2, "every": "1m"})
    assert read(bench.terminal) == [
        ("5", datetime(2026, 10, 28, 9)),
        ("007", datetime(2026, 10, 29, 11, 40)),
        ("007", datetime(2026, 10, 29, 11, 41)),
    ]
    assert bench.now == bench.punches[-1].made == datetime(2026, 10, 29, 11, 31)


def test_an_outage_ends_when_time_moves_on(punchbench_terminal):
    bench, other = punchbench_terminal(), punchbench_terminal()
    bench.do(outage={"of": "gate", "for": "20m"})
    with pytest.raises(ZKError):
        read(bench.terminal)
    assert read(other.terminal) == []
    bench.advance("21m")
    assert read(bench.terminal) == []


def test_a_scenarios_steps_fall_due(punchbench_scenario, tmp_path):
    (tmp_path / "set-back.yaml").write_text(SET_BACK)
    bench = punchbench_scenario(tmp_path / "set-back.yaml")
    bench.advance("14m")
    assert len(read(bench.terminal)) == 1
    bench.advance("1m")
    assert read(bench.terminal)[1] == ("102", datetime(2026, 10, 29, 10, 15))


def test_now_follows_the_pc(punchbench_terminal):
    bench = punchbench_terminal(pc={"skew": "-7m"})
    real = time.time(), time.timezone
    with bench.pc_clock():
        assert datetime.now() == datetime(2026, 10, 29, 10, 53)
        assert datetime.now(UTC) == datetime.now().astimezone() == datetime(2026, 10, 29, 5, 8, tzinfo=UTC)
        assert time.time() == datetime.now().timestamp() == datetime.now(UTC).timestamp()
        assert time.strftime("%H:%M", time.localtime()) == "10:53"
        bench.advance("1h")
        bench.do(set_pc={"skew": "1d"})
        assert datetime.now() == datetime(2026, 10, 30, 12)
        with connected(bench.terminal) as device:
            assert device.get_time() == datetime(2026, 10, 29, 12)
    assert 0 <= time.time() - real[0] < 3600
    assert time.timezone == real[1]


def test_now_follows_summer_time(punchbench_terminal):
    bench = punchbench_terminal(zone="Europe/Berlin", start="2026-10-25 01:30")
    with bench.pc_clock():
        bench.advance("2h")
        assert datetime.now() == datetime(2026, 10, 25, 2, 30)
        assert datetime.now(UTC) == datetime(2026, 10, 25, 1, 30, tzinfo=UTC)


def test_mistakes_are_named(punchbench_terminal):
    with pytest.raises(InvalidFile, match="did you mean 'clock'"):
        punchbench_terminal(clokc={"skew": "1m"})
    bench = punchbench_terminal()
    with pytest.raises(InvalidFile, match="unknown terminal 'gaet'"):
        bench.do(punch={"user": 1, "terminal": "gaet"})
    with pytest.raises(ValueError, match="use `assert`"):
        bench.do(expect={"stored": 1})
    with pytest.raises(OSError, match=str(bench.terminal.port)):
        punchbench_terminal(port=bench.terminal.port)


def test_a_push_terminal_dials_the_tests_own_server(punchbench_terminal):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        bench = punchbench_terminal("push_terminal", push_to=f"127.0.0.1:{server.getsockname()[1]}")
        bench.do(punch={"user": 7})
        with server.accept()[0] as connection:
            connection.settimeout(60)
            assert bench.terminal.serial.encode() in connection.recv(4096)
