"""Drives `punchbench serve` and its control API."""

import json
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.scenarios.loader import scripts_from
from punchbench.scenarios.yaml_file import YamlFile
from support import PUNCHBENCH, wait_for

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Control:
    def __init__(self, site):
        self.url = site["control"]

    def call(self, path, body=None, headers=()):
        """The status, the headers and the text. A body that is not bytes is sent as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            answer = _DIRECT.open(urllib.request.Request(self.url + path, data, dict(headers)), timeout=120)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.headers, answer.read().decode()

    def ask(self, path, body=None):
        status, _, text = self.call(f"/api/{path}", body)
        assert status == 200, text
        return json.loads(text)

    def do(self, **step):
        return self.ask("steps", step)

    def forward(self, length):
        return self.ask("time", {"forward": length})

    def saved(self):
        return self.call("/api/scenario")[2]

    def punches(self):
        """Oldest first."""
        page = self.ask("punches?limit=1000")
        assert page["total"] == len(page["punches"])
        return page["punches"][::-1]


def essentials(punches):
    return sorted((each["terminal"], each["user"], each["made"], each["screen"]) for each in punches)


def replayed(text):
    [script] = scripts_from(YamlFile("saved.yaml", text.encode()), "saved")
    result = run_script(script, ReferenceTarget())
    assert "the harness" not in result.logs, result.logs["the harness"]
    return sorted((each.terminal, each.user, each.made, each.screen) for each in result.punches)


def changed_by(code):
    """A launcher of punchbench that runs `code` first."""
    return [sys.executable, "-c", f"{code}\nfrom punchbench.frontends.cli import main\nmain()"]


@contextmanager
def serving_name(folder, name, *options, launcher=PUNCHBENCH, exit_code=0):
    """Serves a kind, a file or a bundled scenario, and yields its site file and what it printed."""
    ready, log = folder / "site.json", folder / "serve.log"
    command = [*launcher, "serve", *map(str, [name, "--ready-file", ready, *options])]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            wait_for(lambda: ready.exists() or process.poll() is not None, "serve to start")
            assert ready.exists(), log.read_text()
            yield json.loads(ready.read_text()), log.read_text()
        finally:
            process.terminate()
    assert process.returncode == exit_code, log.read_text()
