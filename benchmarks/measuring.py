"""What the benchmarks share. Each other module here has a `measure()` that yields figures."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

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
