"""A large export, imported and loaded as a user does it."""

import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import PUNCHBENCH, Figure, median_of, seconds_for

ROWS = 25_000
_BARE_READ = (
    "import csv, sys; from datetime import datetime;"
    "[datetime.strptime(row[1], '%Y-%m-%d %H:%M:%S') for row in csv.reader(open(sys.argv[1]), delimiter='\\t')]"
)


def _seconds(*command: str | Path) -> float:
    return median_of(5, lambda: seconds_for(lambda: subprocess.run(command, check=True, capture_output=True)))


def measure() -> Iterator[Figure]:
    made_up = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "support" / "exports.py"))
    with TemporaryDirectory() as folder:
        export, scenario = Path(folder, "1_attlog.dat"), Path(folder, "site.yaml")
        export.write_bytes(made_up["attlog"](made_up["busy_log"](ROWS)))
        command = [*PUNCHBENCH, "import", str(export), "--zone", "Asia/Kathmandu"]
        seconds, bare = _seconds(*command), _seconds(sys.executable, "-c", _BARE_READ, export)
        baseline = f"{bare:.2f} s for `csv` and `strptime` alone"
        yield Figure(f"`punchbench import` of {ROWS:,} rows", f"{seconds:.2f} s", baseline, "under 2 s", seconds < 2)
        scenario.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
        yield Figure("`punchbench check` of that scenario", f"{_seconds(*PUNCHBENCH, 'check', scenario):.2f} s")
