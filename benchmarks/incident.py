"""The 18-day incident on each polled kind: its speed, and whether its memory stays flat. It needs Linux."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measuring import Figure

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.scenarios.loader import select
from punchbench.scenarios.script import build_script
from punchbench.timebase.moments import DAY

TARGETS = {"zkteco": 150_000, "hikvision": 75_000, "dahua": 75_000}


def play(kind: str, days: int) -> tuple[float, float]:
    """Seconds, and the peak memory in MiB."""
    scenario = select(["clock-a-year-ahead"])[0].scenario.model_copy(update={"duration": days * DAY})
    started = time.perf_counter()
    result = run_script(build_script("incident", scenario, kind), ReferenceTarget())
    assert result.verdict == "passed", result
    assert result.polls >= days * 1440
    seconds = time.perf_counter() - started
    # Not getrusage, whose peak is inherited from the parent process.
    return seconds, int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def in_own_process(kind: str, days: int) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, __file__, kind, str(days)]))


def measure() -> Iterator[Figure]:
    for kind, target in TARGETS.items():
        seconds, peak = map(statistics.median, zip(*(in_own_process(kind, 18) for _ in range(3)), strict=True))
        short_peak = in_own_process(kind, 2)[1]
        speed = 18 * DAY / seconds
        yield Figure(
            f"The 18-day incident on {kind}",
            f"{seconds:.1f} s, {speed:,.0f}x real time, peak {peak:.0f} MiB",
            f"2 days: peak {short_peak:.0f} MiB",
            f"{target:,}x, flat memory",
            speed >= target and peak < 1.1 * short_peak,
        )


if __name__ == "__main__":
    print(json.dumps(play(sys.argv[1], int(sys.argv[2]))))
