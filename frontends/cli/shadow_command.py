import json
from pathlib import Path

import click

from ...conformance.shadow import report, sources
from ...conformance.shadow.candidates import CANDIDATES
from ...conformance.shadow.comparison import Person, compare
from ...conformance.shadow.synthetic import DAYS, synthetic_people
from ...scenarios.loader import select
from .common import BadInput, CouldNotTell, user_errors

_RULE = click.Choice(list(CANDIDATES))


def _people(source: str | None) -> list[Person]:
    if source is None:
        return list(synthetic_people())
    path = Path(source)
    if sources.is_database(path):
        return sources.from_database(path)
    if path.suffix and not path.exists():
        raise BadInput(f"{source}: no such file")
    scripts = select([source])
    if len({script.source for script in scripts}) > 1:
        raise BadInput(f"{source} names several scenarios; name one")
    return sources.from_script(scripts[0])


@click.command("shadow")
@click.argument("source", required=False)
@click.option("--rule", "rules", type=_RULE, multiple=True, help="A rule to try; may be repeated. Default: all.")
@click.option("--against", type=_RULE, default="overnight", show_default=True, help="The rule that gives 'before'.")
@click.option("--summary", is_flag=True, help="Leave out the list of changed person-days.")
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
@user_errors()
def command(source: str | None, rules: tuple[str, ...], against: str, summary: bool, as_json: bool) -> None:
    """SOURCE is a scenario (a file or a bundled name) or a platform database, and is only read.

    Without one, a synthetic data set of 60 days is used.
    """
    people = _people(source)
    if not people:
        raise CouldNotTell(f"{source} holds no punch that belongs to an employee")
    baseline = CANDIDATES[against].rules
    results = {name: compare(people, baseline, CANDIDATES[name].rules) for name in (against, *(rules or CANDIDATES))}
    title = source or f"synthetic data, {DAYS} days"
    if as_json:
        data = {"format": 1, "source": title, "against": against, "rules": report.as_data(results)}
        click.echo(json.dumps(data, indent=1))
        return
    punches = sum(len(person.stamps) for person in people)
    heading = f"{title}: people {len(people):,}, punches {punches:,}; changes are against '{against}'"
    click.echo("\n".join([*([] if summary else report.change_lines(results)), heading, *report.table_lines(results)]))
