import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from ...conformance.known_failures import KnownFailuresFile
from ...conformance.runner import Job, run_jobs
from ...conformance.suite import RULES, Suite, Twin, choose_target
from ...reports.files import report_paths, write_reports
from ...reports.model import RunResult, ScenarioResult
from ...reports.text import scenario_text, summary_text
from ...wire.punches import Kind
from .common import FILE, FOLDER, BadInput, ProgressLine, check_outputs, fix_names, user_errors


@click.command("run")
@click.argument("names", nargs=-1, metavar="[NAME|FILE|FOLDER]...")
@click.option("--target", type=FILE, help="Judge the connector that this file describes.  [default: the reference]")
@click.option("--revert", multiple=True, metavar="FIX,...", callback=fix_names, help="Take fixes out of the reference.")
@click.option("--firmware", metavar="FILE", help="Play on a terminal with this profile, or with a bundled one.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only scenarios with this tag.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(get_args(Kind)), help="Only this kind of terminal.")
@click.option("--require", multiple=True, metavar="TAG", help="Fail a scenario with this tag instead of skipping it.")
@click.option(
    "--known-failures", type=click.Path(dir_okay=False, path_type=Path), help="Accept the failures in this file."
)
@click.option("--write-known-failures", is_flag=True, help="Bring that file up to date with this run.")
@click.option("--strict", is_flag=True, help="A failed SHOULD fails the run too.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Processes to use.  [default: one for each core]")
@click.option("--out", type=FOLDER, help="Write report.html, junit.xml and results.json into this folder.")
@user_errors()
def command(
    names: tuple[str, ...],
    target: Path | None,
    revert: list[str],
    firmware: str | None,
    tags: tuple[str, ...],
    kinds: tuple[str, ...],
    require: tuple[str, ...],
    known_failures: Path | None,
    write_known_failures: bool,
    strict: bool,
    jobs: int | None,
    out: Path | None,
) -> None:
    """With no name, the bundled suite. A name may hold wildcards, and may end in /KIND."""
    started = time.monotonic()
    if write_known_failures and not known_failures:
        raise BadInput("--write-known-failures needs --known-failures FILE")
    twin = None if firmware is None else Twin.load(firmware)
    suite = Suite(choose_target(target, revert, names), twin, strict, require)
    planned = suite.jobs(names, tags, kinds)
    known, outputs = None, report_paths(out) if out else []
    if known_failures:
        known = KnownFailuresFile(known_failures, strict=strict, may_be_new=write_known_failures)
        outputs += [known_failures] * write_known_failures
    check_outputs(outputs)

    with _interrupted_by_sigterm():
        results = _play(planned, jobs, known)
    run = RunResult(
        results, suite.target.name, revert, twin.notes if twin else [], rules=RULES, firmware=firmware or ""
    )
    if known:
        _settle(run, known, names, write_known_failures)
    written = write_reports(run, out) if out else []
    click.echo(summary_text(run, time.monotonic() - started, written))
    sys.exit(run.exit_code)


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """A cancelled CI job must end its targets too."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _play(planned: list[Job], processes: int | None, known: KnownFailuresFile | None) -> list[ScenarioResult]:
    progress = ProgressLine("Playing")
    results = {}
    for index, result in run_jobs(planned, processes, progress):
        results[index] = result
        if known:
            known.mark(result)
        progress.clear()
        click.echo(scenario_text(result))
    return [results[index] for index in sorted(results)]


def _settle(run: RunResult, known: KnownFailuresFile, names: tuple[str, ...], rewrite: bool) -> None:
    if rewrite:
        known.rewrite(run.scenarios, names)
        run.notes.append(f"{known.path} now lists this run's failures.")
        for result in run.scenarios:
            known.mark(result)
    run.complaints += filter(None, map(known.complaint_about, run.scenarios))
    run.complaints += known.stray_complaints([result.name for result in run.scenarios], names)
