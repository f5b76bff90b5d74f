"""Other people's clients, unmodified, against `punchbench serve`."""

import json
import os
import socket
import subprocess
from datetime import datetime, timedelta

import pytest
from zk import ZK
from zk.exception import ZKErrorResponse

from support import node_modules, program, serving

START = datetime(2026, 10, 29, 11)
SITE = """
    terminals:
      open: {kind: zkteco, serial: OPEN0001, older: {punches: 5000}, users: {101: Mira Thapa}}
      keyed: {kind: zkteco, serial: KEYED001, older: {punches: 5000}, users: {101: Mira Thapa}, password: 123456}
      k40: {kind: zkteco, firmware: zkteco-k40, older: {punches: 300}}
      legacy8: {kind: zkteco, firmware: {record_size: 8}, older: {punches: 300}}
      legacy16: {kind: zkteco, firmware: {record_size: 16}, older: {punches: 300}}
      settable: {kind: zkteco, older: {punches: 3}}
"""


def expected(count):
    return [(str(101 + n % 10), START - timedelta(minutes=5 * (count - n))) for n in range(count)]


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("zkteco"), SITE) as site:
        yield {terminal["name"]: terminal["port"] for terminal in site["terminals"]}


def pyzk(port, **options):
    return ZK("127.0.0.1", port, timeout=30, ommit_ping=True, **options).connect()


@pytest.mark.parametrize("udp", [False, True], ids=["tcp", "udp"])
@pytest.mark.parametrize(("name", "key", "serial"), [("open", 0, "OPEN0001"), ("keyed", 123456, "KEYED001")])
def test_pyzk_reads_everything(ports, name, key, serial, udp):
    terminal = pyzk(ports[name], password=key, force_udp=udp)
    assert terminal.get_serialnumber() == serial
    assert START <= terminal.get_time() < START + timedelta(minutes=10)
    users = {user.user_id: user.name for user in terminal.get_users()}
    assert (len(users), users["101"]) == (10, "Mira Thapa")
    assert [(punch.user_id, punch.timestamp) for punch in terminal.get_attendance()] == expected(5000)
    terminal.disconnect()


@pytest.mark.parametrize("name", ["k40", "legacy8", "legacy16"])
def test_pyzk_reads_other_layouts(ports, name):
    terminal = pyzk(ports[name])
    assert [(str(punch.user_id), punch.timestamp) for punch in terminal.get_attendance()] == expected(300)
    terminal.disconnect()


def test_pyzk_with_a_wrong_key_is_refused(ports):
    with pytest.raises(ZKErrorResponse, match="Unauthenticated"):
        pyzk(ports["keyed"], password=7)


def test_pyzk_sets_the_clock_edits_users_and_clears(ports):
    terminal = pyzk(ports["settable"])
    terminal.disable_device()
    terminal.set_time(datetime(2027, 2, 3, 4, 5, 6))
    assert timedelta(0) <= terminal.get_time() - datetime(2027, 2, 3, 4, 5, 6) < timedelta(minutes=1)
    terminal.get_users()
    terminal.set_user(uid=50, name="Oskar Lund", user_id="0031")
    terminal.delete_user(uid=1)
    assert {user.user_id for user in terminal.get_users()} == {"102", "103", "0031"}
    assert terminal.get_templates() == []
    terminal.clear_attendance()
    assert terminal.get_attendance() == []
    terminal.enable_device()
    assert terminal.restart()


@pytest.mark.parametrize("udp", [False, True], ids=["tcp", "udp"])
def test_pyzk_receives_a_live_punch(tmp_path, udp):
    site = "terminals: {gate: {kind: zkteco}}\nsteps: [{at: 1s, punch: {user: 007, direction: out, count: 200}}]"
    with serving(tmp_path, site) as served:
        terminal = pyzk(served["terminals"][0]["port"], force_udp=udp)
        punch = next(filter(None, terminal.live_capture(new_timeout=20)))
        assert (punch.user_id, punch.punch) == ("007", 1)
        assert START < punch.timestamp < START + timedelta(minutes=5)


def test_node_zklib_reads_the_same_log(ports):
    script = """
        const ZKLib = require("node-zklib");
        (async () => {
          const terminal = new ZKLib("127.0.0.1", Number(process.argv[1]), 30000, 0);
          await terminal.createSocket();
          const log = await terminal.getAttendances();
          await terminal.disconnect();
          process.stderr.write(JSON.stringify(log.data), () => process.exit(0));
        })();
    """
    environment = os.environ | {"NODE_PATH": str(node_modules()), "TZ": "UTC"}
    command = [program("node"), "-e", script, str(ports["open"])]
    for _ in range(3):  # it parses one packet to a read, so it stalls if a busy machine lets two queue up
        rows = json.loads(subprocess.run(command, env=environment, capture_output=True, timeout=90).stderr or "[]")
        if len(rows) == 5000:
            break
    assert [(row["deviceUserId"], datetime.fromisoformat(row["recordTime"][:19])) for row in rows] == expected(5000)


@pytest.mark.parametrize(
    "garbage",
    [b"GET / HTTP/1.1\r\n\r\n", b"\x50\x50\x82\x7d\xff\xff\xff\xff", b"\x50\x50\x82\x7d\x20\0\0\0\xe8", b"\0", b""],
)
def test_garbage_never_stops_the_next_client(ports, garbage):
    address = ("127.0.0.1", ports["open"])
    with socket.create_connection(address) as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        stream.sendall(garbage)
        datagrams.sendto(garbage, address)
    for udp in (False, True):
        terminal = pyzk(ports["open"], force_udp=udp)
        assert terminal.get_serialnumber() == "OPEN0001"
        terminal.disconnect()
