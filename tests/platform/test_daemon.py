import json
import re
import ssl
import time
import urllib.request
from contextlib import contextmanager

import pytest

from punchbench.network import tls
from punchbench.wire import platform_api as api
from punchbench.wire.signing import signed_headers
from support import cli, running, wait_for
from support.platform_api import record

CONFIG = "zone: Asia/Kathmandu\nlisten: 127.0.0.1:0\nkey: site\nsecret: not-a-real-secret\n"


@contextmanager
def daemon(folder, context):
    log = folder / "platform.log"
    log.write_text("")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    with running("platform", folder / "platform.yaml", log=log) as process:
        url = wait_for(lambda: re.search(r"listening on (\S+)\n", log.read_text()), "the platform to start")[1]
        assert url.startswith("https" if context else "http:")

        def call(path, message=None):
            method, body = ("POST", json.dumps(message).encode()) if message else ("GET", b"")
            headers = signed_headers("site", "not-a-real-secret", time.time(), method, path, body)
            with opener.open(urllib.request.Request(url + path, body or None, headers), timeout=60) as answer:
                return json.load(answer)

        yield process, call
    assert "Traceback" not in log.read_text()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_what_was_accepted_survives_a_kill_and_a_shadow_run_only_reads_it(tmp_path, scheme):
    identity, is_secure = tls.self_signed("platform"), scheme == "https"
    (tmp_path / "server.pem").write_text(identity.certificate)
    (tmp_path / "server.key").write_text(identity.key)
    (tmp_path / "platform.yaml").write_text(CONFIG + "certificate: server.pem\nprivate_key: server.key\n" * is_secure)
    context = ssl.create_default_context(cadata=identity.certificate) if is_secure else None
    batch = {"logs": [record(trans_id="1", time="2024-10-07 10:30"), record(trans_id="2", time="2024-10-08 00:57")]}

    with daemon(tmp_path, context) as (process, call):
        assert call(api.TIMELOG, batch) == {"results": ["parked", "parked"]}
        call("/api/employees", {"employees": [{"code": "OPS-7"}]})
        assert call("/api/claims", {"terminals": ["T1"]}) == {"released": 2}
        process.kill()
    with daemon(tmp_path, context) as (process, call):
        assert call(api.TIMELOG, batch) == {"results": ["repeat", "repeat"]}
        assert [day["seconds"] for day in call("/api/days?employee=OPS-7")["days"]] == [52020]

    before = (tmp_path / "platform.db").read_bytes()
    assert (
        "OPS-7  2024-10-07  10:30 (open) -> 10:30 00:57+1 (14 h 27 min)"
        in cli("shadow", tmp_path / "platform.db").stdout
    )
    assert (tmp_path / "platform.db").read_bytes() == before


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("certificate: missing.pem", "missing.pem"),
        ("private_key: server.key", "needs a `certificate`"),
        ("database: platform.yaml", "cannot open the platform database"),
    ],
)
def test_a_bad_configuration_is_named(tmp_path, setting, cause):
    (tmp_path / "platform.yaml").write_text(CONFIG + setting)
    result = cli("platform", tmp_path / "platform.yaml")
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
