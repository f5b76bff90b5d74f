import json
import os

import pytest
from zk import ZK

from support import ROOT, cli, serving
from support.exports import attlog, busy_log

OFFICE = ("--zone", "Asia/Kathmandu")


def export_of(rows, folder):
    (folder / "1_attlog.dat").write_bytes(attlog(rows))
    return folder / "1_attlog.dat"


def test_pyzk_reads_a_large_log_back_in_its_order(tmp_path):
    rows = busy_log(25_000)
    done = cli("import", export_of(rows, tmp_path), *OFFICE)
    assert done.returncode == 0 and "in the year 2000" in done.stderr and "25 backward steps" in done.stderr
    with serving(tmp_path, done.stdout, "--speed", "0") as site:
        device = ZK("127.0.0.1", site["terminals"][0]["port"], ommit_ping=True).connect()
        records = device.get_attendance()
        device.disconnect()
    assert [(record.user_id, str(record.timestamp)) for record in records] == rows


def test_a_replay_shows_which_punches_the_naive_connector_loses(tmp_path):
    rows = busy_log(2000)  # pyzk takes seconds over each read of a large one
    window = ("--replay-from", "2026-03-24 09:10", "--replay-until", "2026-03-24 10:30")
    (tmp_path / "site.yaml").write_text(cli("import", export_of(rows, tmp_path), *OFFICE, *window).stdout)
    done = cli("run", tmp_path / "site.yaml", "--target", ROOT / "examples/pyzk-naive/target.yaml", "--out", tmp_path)
    assert done.returncode == 1 and "went back" in done.stdout
    [result] = json.loads((tmp_path / "results.json").read_text())["scenarios"]
    assert [(each["user"], each["screen"]) for each in result["punches"] if each["fate"] == "lost"] == rows[1500:1502]


def test_the_scenario_is_utf_8_in_any_locale_and_remarks_stay_out_of_it():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    source = attlog([("राम", "2026-03-09 08:00:00"), ("सीता", "सोमबार")]).decode()
    done = cli("import", "-", *OFFICE, input=source, env=environment, encoding="utf-8")
    assert done.returncode == 0 and "राम" in done.stdout
    assert "line 2: left out" in done.stderr and "left out" not in done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "report.csv:2: no row shows how to read the date '09/03/2026'"),
        (["--day-first", "--month-first"], "only one of"),
        (["--day-first", "--replay-from", "Tuesday"], "not a wall time"),
        (["--day-first", "--columns", "user=Badge,time=Time"], "the columns here are 'Person ID', 'Time'"),
    ],
)
def test_a_refusal_writes_no_scenario(tmp_path, options, message):
    (tmp_path / "report.csv").write_text("Person ID,Time\n7,09/03/2026 08:00\n")
    done = cli("import", tmp_path / "report.csv", *OFFICE, *options)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
