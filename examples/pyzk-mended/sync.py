"""The same script, mended: it trusts neither the order of the stamps nor pyzk's decoding of the log."""

import json
import os
import struct
import sys
from datetime import datetime, timedelta
from pathlib import Path

from zk import ZK, const
from zk.exception import ZKError

LAYOUTS = {8: "<HxIx", 16: "<II8x", 40: "<2x24sxI9x", 49: "<2x24sxI18x"}  # user and time, by record size


def decode_time(packed):
    days, seconds = divmod(packed, 86400)
    return datetime(2000 + days // 372, days // 31 % 12 + 1, days % 31 + 1) + timedelta(seconds=seconds)


def read_log(device):
    """pyzk's `get_attendance` garbles 49-byte records, and gives up at the first impossible date."""
    device.read_sizes()
    count = device.records
    if not count:
        return
    table = device.read_with_buffer(const.CMD_ATTLOG_RRQ)[0]
    device.read_sizes()
    size, rest = divmod(len(table) - 4, count)
    if device.records != count or rest or size not in LAYOUTS:
        raise ZKError("the log changed or was cut while it was read")
    slots = {user.uid: user.user_id for user in device.get_users()} if size == 8 else {}
    for user, packed in struct.iter_unpack(LAYOUTS[size], table[4:]):
        user = user.partition(b"\0")[0].decode() if size >= 40 else slots.get(user, str(user))
        try:
            yield user, decode_time(packed)
        except ValueError:
            print(f"user {user} has a record with an impossible date", file=sys.stderr)


def sync(terminal):
    device = ZK(terminal["host"], terminal["port"], timeout=5, password=int(terminal["password"]), ommit_ping=True)
    device.connect()  # and never disable it: a script that dies would leave everybody locked out
    try:
        records = list(read_log(device))
    finally:
        device.disconnect()

    # Remember which punches were seen, not the newest stamp: a terminal's clock can jump either way.
    state = Path(os.environ["PUNCHBENCH_STATE"], f"{terminal['port']}.json")
    seen = set(json.loads(state.read_text())) if state.exists() else set()
    for user, time in records:
        # A stamp from the future is seen but not sent, so it stays aside when its date comes round.
        if f"{user} {time}" not in seen and time < datetime.now() + timedelta(hours=24):
            print(json.dumps({"terminal": terminal["name"], "user": user, "time": str(time)}))
    state.write_text(json.dumps([f"{user} {time}" for user, time in records]))


for terminal in json.loads(Path(os.environ["PUNCHBENCH_SITE"]).read_text())["terminals"]:
    try:
        sync(terminal)
    except (ZKError, OSError) as error:  # one dead terminal must not stop the others
        print(f"{terminal['name']}: {error}", file=sys.stderr)
