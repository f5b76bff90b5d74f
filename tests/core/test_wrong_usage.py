"""Exit code 1 says that a check failed, so no mishap may end a command with it."""

import os
import subprocess

import pytest
from click.testing import CliRunner

from punchbench.frontends import cli as commands
from support import PUNCHBENCH, cli


@pytest.mark.parametrize("arguments", [["schema"], ["run", "same-second/zkteco"]])
def test_a_closed_pipe_ends_a_command_quietly_with_no_verdict(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*PUNCHBENCH, *arguments], stdout=writer, stderr=subprocess.PIPE, timeout=180)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (3, b"")


@pytest.mark.parametrize(
    ("mishap", "message"), [(KeyboardInterrupt(), "interrupted"), (OSError("the disk is full"), "the disk is full")]
)
def test_a_mishap_while_a_command_loads_gives_no_verdict(monkeypatch, mishap, message):
    def strike(*_):
        raise mishap

    monkeypatch.setattr(commands._Commands, "get_command", strike)
    ran = CliRunner().invoke(commands.main, ["run"])
    assert (ran.exit_code, ran.output) == (3, f"Error: {message}\n")


def test_a_ready_file_that_cannot_be_written_is_refused_before_serving(tmp_path):
    (tmp_path / "file").touch()
    ran = cli("serve", "zkteco", "--port", 0, "--ready-file", "file/site.json", cwd=tmp_path)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "cannot write" in ran.stderr


def test_a_missing_authority_is_named(tmp_path):
    platform = "{url: 'https://127.0.0.1:1', key: k, secret: s, authority: missing.pem}"
    (tmp_path / "site.yaml").write_text(f"zone: UTC\nplatform: {platform}")
    ran = cli("connector", "site.yaml", cwd=tmp_path)
    assert (ran.returncode, "missing.pem" in ran.stderr) == (2, True)


def test_an_empty_name_does_not_select_the_working_folder(tmp_path):
    assert "unknown scenario ''" in cli("run", "", cwd=tmp_path).stderr
