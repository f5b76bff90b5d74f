import sys
import time
from pathlib import Path
from typing import get_args

import click

from ...conformance.runner import Job, run_jobs
from ...conformance.targets.reference import ReferenceTarget
from ...reports.files import write_reports
from ...reports.model import RunResult
from ...reports.text import scenario_text, summary_text
from ...scenarios.loader import select
from ...wire.punches import Kind
from .common import FOLDER, BadInput, ProgressLine, fix_names, user_errors


@click.command("run")
@click.argument("names", nargs=-1, metavar="[NAME|FILE|FOLDER]...")
@click.option("--revert", multiple=True, metavar="FIX,...", callback=fix_names, help="Take fixes out of the reference.")
@click.option("--tag", "tags", multiple=True, help="Only scenarios with this tag.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(get_args(Kind)), help="Only this kind of terminal.")
@click.option("--strict", is_flag=True, help="A failed SHOULD fails the run too.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Processes to use.  [default: one for each core]")
@click.option("--out", type=FOLDER, help="Write the reports into this folder.")
@user_errors()
def command(
    names: tuple[str, ...],
    revert: list[str],
    tags: tuple[str, ...],
    kinds: tuple[str, ...],
    strict: bool,
    jobs: int | None,
    out: Path | None,
) -> None:
    """With no name, the bundled suite. A name may hold wildcards, and may end in /KIND."""
    started = time.monotonic()
    scripts = select(names, tags=tags, kinds=kinds)
    if not scripts:
        raise BadInput("no scenario matches those tags and kinds")
    target = ReferenceTarget(revert)
    progress = ProgressLine("Playing")
    results = {}
    for index, result in run_jobs([Job(script, target, strict) for script in scripts], jobs, progress):
        results[index] = result
        progress.clear()
        click.echo(scenario_text(result))
    run = RunResult([results[index] for index in sorted(results)], target.name, revert)
    if out:
        run.notes.append(f"Reports: {', '.join(map(str, write_reports(run, out)))}")
    click.echo(summary_text(run, time.monotonic() - started))
    sys.exit(run.exit_code)
