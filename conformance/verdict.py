"""Turns the history of a run into its result."""

import re
from collections import defaultdict
from collections.abc import Callable

from ..reports import model
from ..reports.model import ScenarioResult
from ..scenarios.script import Script
from ..stage.history import History
from ..timebase.moments import format_wall
from .diagnosis import diagnose
from .ledger.checks import run_checks
from .ledger.fates import Ledger, draw_up
from .targets.target import Target

_SHORTEST_SECRET = 4  # a comm key of 0 would blank every zero
_CREDENTIALS = re.compile(
    r'(?im)(^(?:authorization|cookie|x-[\w-]*(?:signature|key|token))\s*:\s*|"password"\s*:\s*)[^\r\n]+'
)


def masker(secrets: set[str]) -> Callable[[str], str]:
    hidden = sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)
    known = re.compile("|".join(map(re.escape, hidden)) or "(?!)")
    return lambda text: known.sub("***", _CREDENTIALS.sub(r"\1***", text))


def blank_result(script: Script, target: Target, verdict: model.Verdict, reason: str = "") -> ScenarioResult:
    scenario = script.scenario
    return ScenarioResult(
        name=script.name,
        verdict=verdict,
        title=scenario.title,
        reason=reason,
        kinds=list(script.kinds),
        tags=scenario.tags,
        rules=[proof.fix for proof in script.proofs],
        replay=f"punchbench run {script.replay} {target.replay_options}".rstrip(),
        source=masker({unit.password for unit in script.units.values()})(script.source),
        start=format_wall(scenario.start),
    )


def _troubles(script: Script, ledger: Ledger) -> list[str]:
    history = ledger.history
    if not history.troubles and not any(facts.contacts for facts in history.terminals.values()):
        return ["the target never reached a terminal"]
    return history.troubles


def _is_empty_pass(script: Script, ledger: Ledger) -> bool:
    if script.scenario.all_excused:
        return False
    return all(account.fate == "excused" for account in ledger.accounts) and bool(
        ledger.accounts or not ledger.history.observations
    )


def judge(script: Script, target: Target, history: History, *, strict: bool = False) -> ScenarioResult:
    ledger = draw_up(history, script.scenario.demand)
    result = blank_result(script, target, "passed")
    result.replay += " --strict" * strict
    mask = masker(history.secrets)
    if troubles := _troubles(script, ledger):
        result.verdict, result.reason = "error", mask("; ".join(troubles))
    else:
        result.checks = run_checks(ledger, target.abilities_in(script), sees_back_end=target.sees_back_end)
        if history.unfired:
            result.verdict, result.reason = "error", "; ".join(f"{fault} never happened" for fault in history.unfired)
        elif any(not check.ok and (strict or check.level == "MUST") for check in result.checks):
            result.verdict, result.diagnoses = "failed", diagnose(ledger)
        elif _is_empty_pass(script, ledger):
            result.verdict = "error"
            result.reason = (
                "no punch had to be delivered, so this shows nothing; if that is meant, set `all_excused: true`"
            )
    _add_evidence(result, ledger, mask)
    return result


def punch_results(ledger: Ledger) -> list[model.PunchResult]:
    return [
        model.PunchResult(
            terminal=account.punch.terminal,
            user=account.punch.user,
            made=format_wall(account.true_time),
            screen=format_wall(account.punch.screen),
            stored=[format_wall(row.time) for row in account.rows],
            fate=account.fate,
            excuse=account.excuse if account.fate == "excused" else "",
            at=round(account.punch.made - ledger.history.start, 3),
        )
        for account in ledger.accounts
    ]


def _add_evidence(result: ScenarioResult, ledger: Ledger, mask: Callable[[str], str]) -> None:
    history = ledger.history
    start = history.start
    result.start = format_wall(history.zone.wall(start))  # a scenario can be moved to the present
    result.punches = punch_results(ledger)
    result.days = [
        model.DayResult(day.user, day.date, format_wall(day.first), format_wall(day.last)) for day in history.days
    ]
    result.notes = list(map(mask, history.notes))
    result.length = history.end - start
    result.polls = sum(facts.contacts for facts in history.terminals.values())
    failures = [punch.at for punch in result.punches if punch.fate in ("lost", "duplicated", "shifted")]
    failures += [observation.at - start for observation in history.observations if not observation.ok]
    result.first_failure = max(0, min(failures)) if failures else None
    points = defaultdict(list)
    for sample in history.samples:
        points[sample.series, sample.terminal].append((sample.at - start, sample.error))
    result.series = [model.Series(what, terminal, line) for (what, terminal), line in points.items()]
    result.outages = [model.Outage(s.of, s.why, s.start - start, (s.end or history.end) - start) for s in history.spans]
    result.wire = [model.WireFrame(f.at - start, f.link, f.inbound, mask(f.text)) for f in history.frames]
    result.logs = {name: mask(text) for name, text in history.logs.items()}
