"""Runs the commands that the docs show.

Each page runs in a folder of its own that holds a copy of the examples. A fence with `file=NAME` is written to NAME.
In a `console` fence, a line that starts with `$ ` is run, and the lines under it must occur in its output.
"""

import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from support import ROOT, wait_for

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text()]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def stop(process):
    os.killpg(process.pid, signal.SIGTERM)
    process.wait(20)


def run_command(command, shown, folder, cleanup):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"shell": True, "executable": "bash", "cwd": folder, "env": environment, "stderr": subprocess.STDOUT}
    log = folder / f".output-{len(list(folder.glob('.output-*')))}"
    status = re.search(r"# exit (\d)$", command)
    with log.open("wb") as output:
        process = subprocess.Popen(command.removesuffix("&"), stdout=output, start_new_session=True, **options)
    if command.endswith(" &"):
        cleanup.callback(stop, process)
        if ready := re.search(r"--ready-file (\S+)", command):
            wait_for(lambda: (folder / ready[1]).exists() or process.poll() is not None, command)
    else:
        assert process.wait(300) == (int(status[1]) if status else 0), f"$ {command}\n{log.read_text()}"
    for line in shown:
        pattern = ".*".join(map(re.escape, "".join(line.split()).split("...")))
        wait_for(
            lambda: re.search(pattern, "".join(log.read_text().split())),  # noqa: B023
            f"{line!r} from\n$ {command}\n{log.read_text()}",
            timeout=20 if process.poll() is None else 0,
        )


@pages_with("```console")
def test_the_commands_work_as_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    with ExitStack() as cleanup:
        for info, text in FENCE.findall(page.read_text()):
            if name := re.search(r"file=(\S+)", info):
                (tmp_path / name[1]).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name[1]).write_text(text)
            elif info == "console":
                for session in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
                    command, *shown = session.splitlines()
                    run_command(command, shown, tmp_path, cleanup)


@pages_with("<!-- generated:")
def test_the_generated_parts_are_current(page):
    regenerated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["regenerated"]
    assert page.read_text() == regenerated(page.read_text()), "run `make docs`"


@pages_with("](")
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", FENCE.sub("", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []
