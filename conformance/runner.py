"""Plays scripts against a target, in as many processes as are worth starting."""

import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.sharedctypes import RawArray
from typing import Any, NamedTuple

from ..reports.model import Check, ScenarioResult
from ..scenarios.script import Script
from ..stage.performance import Progress
from .targets.target import Target
from .verdict import blank_result, judge

_WORTH_A_POOL = 3000  # minutes of scenario time


class Job(NamedTuple):
    script: Script
    target: Target
    strict: bool = False
    obstacle: str = ""  # why it cannot be played, whatever the target can do
    is_required: bool = False
    notes: tuple[str, ...] = ()

    @property
    def weight(self) -> float:
        return (self.script.scenario.duration / 60 + 60) * len(self.script.units) + len(self.script.cues)


def run_script(
    script: Script, target: Target, strict: bool = False, progress: Progress | None = None
) -> ScenarioResult:
    if reason := target.lacks(script):
        return blank_result(script, target, "skipped", reason)
    started = time.perf_counter()
    try:
        result = judge(script, target, target.play(script, progress), strict=strict)
    except Exception as error:
        result = blank_result(script, target, "error", f"the harness failed: {type(error).__name__}: {error}")
        result.logs = {"the harness": traceback.format_exc()}
    result.seconds = time.perf_counter() - started
    return result


def run_job(job: Job, progress: Progress | None = None) -> ScenarioResult:
    if job.obstacle:
        result = blank_result(job.script, job.target, "skipped", job.obstacle)
    else:
        result = run_script(job.script, job.target, job.strict, progress)
    result.about = job.script.scenario.about.strip()
    if result.checks:  # a rule whose check was left out for this target has not been tested
        tested = {proof.fix for proof in job.script.scenario.proves if result.check(proof.fails)}
        result.rules = [rule for rule in result.rules if rule in tested]
    if result.verdict != "skipped":
        result.notes += job.notes
    elif job.is_required:
        result.checks = [Check("required", False, f"it must not be skipped, but {result.reason}")]
        result.verdict, result.reason, result.replay = "failed", "", ""
    return result


_shares: Any = None  # in a worker: how far each job has got, shared with the parent


def _start_worker(shares: Any) -> None:
    global _shares
    _shares = shares
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _run_in_worker(index: int, job: Job) -> ScenarioResult:
    def note(share: float) -> None:
        if _shares[-1]:  # the parent was interrupted; unwinding lets a target end its processes
            raise KeyboardInterrupt
        _shares[index] = share

    note(0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        return run_job(job, note)
    except SystemExit:
        os._exit(1)  # the target has been cleared away, and the pool would hand this process another job
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _outcome(job: Job, future: Future[ScenarioResult]) -> ScenarioResult:
    try:
        return future.result()
    except BrokenProcessPool:
        return blank_result(job.script, job.target, "error", "one of the harness's processes was killed")


def run_jobs(
    jobs: Sequence[Job], processes: int | None = None, progress: Callable[[float], None] = lambda share: None
) -> Iterator[tuple[int, ScenarioResult]]:
    """Yields each job's index and result as it ends. `progress` is told the share of all the work that is done."""
    weights = [job.weight for job in jobs]
    shares = RawArray("d", len(jobs) + 1)

    def tell() -> None:
        progress(sum(done * weight for done, weight in zip(shares[:-1], weights, strict=True)) / sum(weights))

    def note(index: int, share: float) -> None:
        shares[index] = share
        tell()

    is_quick = all(job.target.name == "reference" for job in jobs) and sum(weights) < _WORTH_A_POOL
    processes = min(len(jobs), processes or (1 if is_quick else os.cpu_count() or 1))
    if processes <= 1:
        for index, job in enumerate(jobs):
            yield index, run_job(job, partial(note, index))
            shares[index] = 1
        return
    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(shares,)) as pool:
        # A long job goes first, so that no process is left working alone at the end.
        order = sorted(range(len(jobs)), key=lambda index: -weights[index] * (weights[index] > sum(weights) / 20))
        running = {pool.submit(_run_in_worker, index, jobs[index]): index for index in order}
        try:
            while running:
                for future in wait(running, 0.2, FIRST_COMPLETED).done:
                    index = running.pop(future)
                    shares[index] = 1
                    yield index, _outcome(jobs[index], future)
                tell()
        finally:
            shares[-1] = 1
