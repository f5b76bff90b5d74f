"""The connector and the platform as processes of their own."""

import json
import re
import signal
import sqlite3
import ssl
from datetime import UTC, datetime
from urllib.request import Request, urlopen

import pytest

from punchbench.network.tls import self_signed
from support import cli, running, serving, wait_for

ACCESS = {"key": "site-1", "secret": "a-long-secret"}


def stored(url, context=None):
    request = Request(url + "/api/punches", headers={"Authorization": "Bearer operator-token"})
    with urlopen(request, context=context) as answer:
        return [punch["user"] for punch in json.load(answer)["punches"]]


@pytest.mark.parametrize("https", [False, True], ids=["http", "https"])
def test_separate_processes_deliver_a_punch(tmp_path, https):
    identity = self_signed("platform")
    (tmp_path / "platform.pem").write_text(identity.key + identity.certificate)
    platform = {"zone": "UTC", "listen": "127.0.0.1:0", "token": "operator-token", **ACCESS}
    (tmp_path / "platform.json").write_text(json.dumps(platform | ({"certificate": "platform.pem"} if https else {})))
    scenario = f"zone: UTC\nstart: {datetime.now(UTC):%F %T}\n"
    scenario += "terminals: {gate: {kind: zkteco}}\nsteps: [{at: 1s, punch: {user: 007, count: 100}}]"
    platform_log, connector_log = tmp_path / "platform.log", tmp_path / "connector.log"
    with serving(tmp_path, scenario) as site, running("platform", tmp_path / "platform.json", log=platform_log):
        url = wait_for(lambda: re.search(r"listening on (\S+)", platform_log.read_text()))[1]
        context = ssl.create_default_context(cadata=identity.certificate)
        config = site | {"poll": "200ms", "platform": {"url": url, **ACCESS}}
        (tmp_path / "connector.json").write_text(json.dumps(config))
        if https:
            with running("connector", tmp_path / "connector.json", log=connector_log):
                wait_for(lambda: "certificate verify failed" in connector_log.read_text())
            assert stored(url, context) == []
            config["platform"]["authority"] = "platform.pem"
            (tmp_path / "connector.json").write_text(json.dumps(config))
        with running("connector", tmp_path / "connector.json", log=connector_log) as connector:
            assert wait_for(lambda: stored(url, context))[0] == "007"
            connector.send_signal(signal.SIGINT)
            assert connector.wait(20) == 0
    log = connector_log.read_text()
    assert "gate: read" in log
    assert log.endswith("stopped\n")
    assert ACCESS["secret"] not in log


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        ("CREATE TABLE payroll (x)", "is not a connector spool"),
        (f"PRAGMA application_id = {0x50425350}; PRAGMA user_version = 99", "of format 99, which needs a newer"),
    ],
)
def test_a_foreign_or_newer_spool_is_left_alone(tmp_path, prepare, message):
    sqlite3.connect(tmp_path / "spool.db").executescript(prepare).connection.close()
    before = (tmp_path / "spool.db").read_bytes()
    (tmp_path / "connector.json").write_text(
        json.dumps({"zone": "UTC", "platform": {"url": "http://127.0.0.1:9", **ACCESS}})
    )
    ran = cli("connector", tmp_path / "connector.json")
    assert ran.returncode == 2
    assert message in ran.stderr
    assert (tmp_path / "spool.db").read_bytes() == before
