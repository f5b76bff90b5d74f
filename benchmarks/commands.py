"""Each command on a usual input and on one ten times the size. None may grow faster than its input."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import PUNCHBENCH, Figure, median_of, seconds_for, served

_OFFICE = "zone: Europe/Berlin\nstart: 2026-10-19 00:00\n"


def _staff(size: int, kind: str = "zkteco", days: int = 1) -> str:
    users = list(range(1, size + 1))
    return f"{_OFFICE}duration: {days}d\nterminals: {{gate: {{kind: {kind}}}}}\nworkdays: [{{users: {users}}}]"


def _fleet(size: int) -> str:
    terminals = f"{{door: {{kind: zkteco, count: {size}}}, gate: {{kind: hikvision, count: {size}}}}}"
    steps = "[{at: 5m, punch: {terminal: door, user: 1}}, {at: 5m, punch: {terminal: gate, user: 1}}]"
    return f"{_OFFICE}duration: 10m\nterminals: {terminals}\nsteps: {steps}"


def _all_lost(size: int) -> str:
    steps = "{at: 1m, set_clock: {skew: 365d}}, {at: 1m, punch: {user: 1}}, {at: 3m, set_clock: {skew: 0s}}"
    burst = f"{{at: 5m, punch: {{user: 2, count: {size}, users: 500, every: 10ms}}}}"
    return f"{_OFFICE}duration: 1h\nterminals: {{gate: {{kind: zkteco}}}}\nsteps: [{steps}, {burst}]"


_RUN = [*PUNCHBENCH, "run", "--out", "out"]
_PYTEST = [sys.executable, "-m", "pytest", "-q", "-m", "punchbench", "--alluredir=allure", "--punchbench"]
# What is timed, its usual size, its scenario, the command that the file is added to, and the exit code.
CASES: list[tuple[str, int, Callable[[int], str], list[str], int]] = [
    *(
        (f"`run --out`, a day of N staff on {kind}", 500, lambda size, kind=kind: _staff(size, kind), _RUN, 0)
        for kind in ("zkteco", "hikvision", "dahua", "zkteco_adms", "push_terminal")
    ),
    ("`run --out`, N terminals of each of two kinds", 20, _fleet, _RUN, 0),
    ("`run --out`, N punches lost", 5000, _all_lost, [*_RUN, "--revert", "original-connector"], 1),
    ("The pytest plugin with Allure, a day of N staff", 500, _staff, _PYTEST, 0),
    ("`check`, 30 days of N staff", 200, lambda size: _staff(size, days=30), [*PUNCHBENCH, "check"], 0),
    ("`shadow`, 30 days of N staff", 100, lambda size: _staff(size, days=30), [*PUNCHBENCH, "shadow"], 0),
]


def _seconds(command: list[str], folder: Path, status: int = 0) -> float:
    def once() -> None:
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert ran.returncode == status, ran.stdout + ran.stderr

    return median_of(3, lambda: seconds_for(once))


def _growth(work: str, size: int, seconds_at: Callable[[int], float]) -> Figure:
    usual, large = seconds_at(size), seconds_at(10 * size)
    measured = f"N = {10 * size:,}: {large:.2f} s ({large / usual:.1f}x)"
    return Figure(work, measured, f"N = {size:,}: {usual:.2f} s", "at most 10x", large <= 10 * usual)


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for work, size, scenario, command, status in CASES:

            def seconds_at(size: int, scenario=scenario, command=command, status=status) -> float:
                (folder / "case.yaml").write_text(scenario(size))
                return _seconds([*command, "case.yaml"], folder, status)

            yield _growth(work, size, seconds_at)

        def probing(size: int) -> float:
            with served(f"terminals: {{gate: {{kind: zkteco, older: {{punches: {size}}}}}}}") as (_, site):
                return _seconds([*PUNCHBENCH, "probe", f"zkteco://127.0.0.1:{site['gate']['port']}"], folder)

        yield _growth("`probe`, a paced ZKTeco with N records", 5000, probing)
        for arguments in ("list", "schema", "explain 2h15m --zone Asia/Kathmandu", "prove same-second"):
            yield Figure(f"`{arguments}`", f"{_seconds([*PUNCHBENCH, *arguments.split()], folder):.2f} s")
