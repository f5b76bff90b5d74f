import sys
from collections import defaultdict

import click

from ...conformance.fixes import FIXES, expand
from ...conformance.proofs import Outcome, prove, trials_for
from ...scenarios.loader import select
from .common import ProgressLine, fix_names, user_errors


@click.command("prove")
@click.argument("names", nargs=-1, metavar="[FIX]...", callback=fix_names)
@click.option("--jobs", "-j", type=click.IntRange(1), help="Processes to use.  [default: one for each core]")
@user_errors()
def command(names: list[str], jobs: int | None) -> None:
    """With no name, every fix. Naming fixes also shows how each one's failure reads."""
    fixes = expand(names) or list(FIXES)
    progress = ProgressLine("Proving")
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in prove(trials_for(fixes, select()), jobs, progress):
        outcomes[outcome.trial.proof.fix].append(outcome)
    progress.clear()
    unproved = [fix for fix in fixes if not _show(fix, outcomes[fix], in_detail=bool(names))]
    click.echo(f"{len(fixes) - len(unproved)} of {len(fixes)} fixes proved")
    sys.exit(1 if unproved else 0)


def _show(fix: str, outcomes: list[Outcome], *, in_detail: bool) -> bool:
    flawed = [outcome for outcome in outcomes if outcome.flaw]
    if flawed or not outcomes:
        click.echo(
            f"{click.style('NOT PROVED', fg='red', bold=True)} {fix}" + ": no scenario proves it" * (not outcomes)
        )
        for outcome in flawed:
            click.echo(f"    {outcome.reverted.name}: {outcome.flaw}\n    Replay: {outcome.reverted.replay}")
        return False
    checks = ", ".join(dict.fromkeys(outcome.trial.proof.fails for outcome in outcomes))
    where = ", ".join(dict.fromkeys(outcome.reverted.name.partition("/")[0] for outcome in outcomes))
    kinds = ", ".join(dict.fromkeys(kind for outcome in outcomes for kind in outcome.reverted.kinds))
    colours = f"{click.style('red', fg='red')} reverted, {click.style('green', fg='green')} present"
    place = click.style(f"{where} ({kinds})", dim=True)
    click.echo(f"{click.style('proved', fg='green')} {fix:<25} {checks}: {colours}  {place}")
    for outcome in outcomes if in_detail else ():
        check = outcome.reverted.check(outcome.trial.proof.fails)
        click.echo(f"    {outcome.reverted.name}: {check and check.detail}\n    Replay: {outcome.reverted.replay}")
    return True
