import math
import secrets
import sys
import time
from pathlib import Path
from typing import get_args

import click

from ...conformance.explore.search import Explorer, Tally
from ...conformance.fixes import expand
from ...conformance.runner import run_script
from ...conformance.suite import choose_target
from ...conformance.targets.reference import ReferenceTarget
from ...conformance.targets.target import Target
from ...reports.files import write_reports
from ...reports.model import RunResult
from ...reports.text import scenario_text
from ...scenarios.loader import load_scripts, select
from ...scenarios.yaml_file import dump
from ...timebase.durations import parse_duration
from ...wire.punches import Kind
from .common import FILE, FOLDER, BadInput, CouldNotTell, ProgressLine, fix_names, user_errors, writing


@click.command("explore")
@click.option("--target", "target_file", type=FILE, help="A target file.  [default: the reference connector]")
@click.option("--revert", multiple=True, metavar="FIX,...", callback=fix_names, help="Take fixes out of the reference.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(get_args(Kind)), help="Only this kind of terminal.")
@click.option("--seed", type=click.IntRange(0), help="Generate the same scenarios as an earlier run.")
@click.option("--for", "seconds", type=parse_duration, metavar="TIME", help="How long to look.  [default: 60s]")
@click.option("--count", type=click.IntRange(1), help="Stop after this many scenarios.")
@click.option("--out", type=FOLDER, default="punchbench-out", show_default=True, help="Where a failure is written.")
@user_errors()
def command(
    target_file: Path | None,
    revert: list[str],
    kinds: tuple[Kind, ...],
    seed: int | None,
    seconds: float | None,
    count: int | None,
    out: Path,
) -> None:
    """Exits 1 when it finds a failure. Shrinking one takes a little longer than --for."""
    target = choose_target(target_file, revert, named=())
    if not set(kinds or target.kinds) & set(target.kinds):
        raise BadInput(f"the target does not read {', '.join(kinds)}")
    seed = secrets.randbelow(10**9) if seed is None else seed
    click.echo(f"Seed: {seed}")
    limit = seconds if seconds is not None else math.inf if count else 60
    progress, started = ProgressLine("Exploring"), time.monotonic()

    def report(explorer: Explorer) -> None:
        played = explorer.tally.played
        shrinking = f", shrinking a failure of {len(explorer.found['steps'])} steps" if explorer.found else ""
        progress.label = f"{played:,} scenarios{shrinking}"
        progress(min(1, max((time.monotonic() - started) / limit if limit else 1, played / (count or math.inf))))

    explorer = Explorer(target, _control(revert), kinds or get_args(Kind), report)
    found = explorer.explore(seed, limit, count)
    progress.clear()
    _summarise(explorer.tally, time.monotonic() - started)
    if found is None:
        if explorer.tally.fates.total() == explorer.tally.fates["excused"]:
            raise CouldNotTell("no scenario could be judged")
        click.echo("No failure found.")
        return
    path = out / f"found-{seed}.yaml"
    text = dump({"title": f"Found by explore with seed {seed}"} | found)
    click.echo(f"\n{text}")  # first, so that it is not lost if it cannot be written
    with writing(path):
        out.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    run = RunResult([run_script(script, target) for script in load_scripts(path)], target.name, revert)
    write_reports(run, out)
    click.echo(f"{scenario_text(run.scenarios[0])}\nWritten to {path}")
    sys.exit(run.exit_code or 3)  # a failure that does not come again cannot be told from noise


def _control(revert: list[str]) -> Target | None:
    """Given a fix and the `without` list of its proof, the search is for what that one fix cures."""
    reverted = set(expand(revert))
    for proof in (proof for script in (select() if len(reverted) > 1 else ()) for proof in script.scenario.proves):
        if reverted == {proof.fix, *proof.without}:
            click.echo(f"Looking for a failure that {proof.fix} cures")
            return ReferenceTarget(proof.without)
    return None


def _summarise(tally: Tally, seconds: float) -> None:
    punches = tally.fates.total()
    fates = ", ".join(f"{count:,} {fate}" for fate, count in sorted(tally.fates.items()))
    click.echo(f"{tally.played:,} scenarios in {seconds:.0f} s, with {punches:,} punches" + f": {fates}" * bool(fates))
    for excuse, count in tally.excuses.most_common():
        click.echo(f"  {count / punches:.1%} excused: {excuse}")
    for reason, count in tally.undecided.most_common(5):
        click.echo(f"  {count:,} scenarios without a verdict: {reason}")
