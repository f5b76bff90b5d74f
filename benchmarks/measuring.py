"""What the benchmarks share. Each other module here has a `measure()` that yields figures."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PUNCHBENCH = [sys.executable, "-m", "punchbench.frontends.cli"]


@dataclass
class Figure:
    work: str
    measured: str
    baseline: str = ""  # measured in the same run
    target: str = ""
    met: bool | None = None


def median_of(rounds: int, take: Callable[[], float]) -> float:
    return statistics.median(take() for _ in range(rounds))


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@contextmanager
def launched(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """With bytecode cached, as it is after an install."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(process: subprocess.Popen[bytes], is_ready: Callable[[], bool]) -> None:
    while not is_ready():
        if process.poll() is not None:
            raise RuntimeError(f"{process.args!r} ended with {process.returncode}")
        time.sleep(0.002)


@contextmanager
def served(terminals: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Runs `serve` on the `terminals` of a scenario, and yields its process id and their site entries by name."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "site.yaml").write_text(f"zone: +00:00\nstart: 2026-10-29 11:00\nduration: 1h\n{terminals}")
        with launched([*PUNCHBENCH, "serve", "site.yaml", "--ready-file", "site.json"], folder) as process:
            wait_until(process, (folder / "site.json").exists)
            site = json.loads((folder / "site.json").read_text())
            yield process.pid, {terminal["name"]: terminal for terminal in site["terminals"]}
