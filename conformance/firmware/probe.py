"""Runs a probe, and turns what it found into a result and a profile."""

import asyncio
from collections.abc import Callable
from typing import Protocol

import yaml

from ...connector.readers.reader import TerminalError
from ...reports.model import Check, RunResult, ScenarioResult, Verdict
from ...scenarios.profiles import Profile
from ...wire.errors import WireError
from ...wire.punches import Kind
from .adms import AdmsProbe
from .dahua import DahuaProbe
from .findings import Findings, plain
from .hikvision import HikvisionProbe
from .http_session import Rejected
from .push_terminal import PushTerminalProbe
from .switches import FIRMWARE, why_unmeasured
from .zkteco import ZktecoProbe

OUTCOMES = {True: "passed", False: "failed", None: "undecided"}
_LONGEST_MODEL = 80


class _Probe(Protocol):
    async def run(self) -> None: ...


_PROBES: dict[Kind, Callable[[Findings], _Probe]] = {
    "zkteco": ZktecoProbe,
    "zkteco_adms": AdmsProbe,
    "hikvision": HikvisionProbe,
    "dahua": DahuaProbe,
    "push_terminal": PushTerminalProbe,
}


async def probe(findings: Findings) -> None:
    """What was found stays in `findings` however it ends. Cancelling it is safe: a borrowed clock is put back."""
    try:
        await _PROBES[findings.plan.kind](findings).run()
    except asyncio.CancelledError:
        findings.obstacle = "the probe was interrupted"
        raise
    except (OSError, TerminalError, WireError) as error:
        if isinstance(error, WireError) and not isinstance(error, Rejected):
            findings.decide("framing", False, plain(error))
        is_silence = isinstance(error, TimeoutError | ConnectionRefusedError)
        findings.obstacle = f"nothing answers at {findings.plan.address}" if is_silence else plain(error)


def _verdict(checks: list[Check], obstacle: str) -> tuple[Verdict, str]:
    musts = [check for check in checks if check.level == "MUST"]
    if any(check.ok is False for check in musts):
        return "failed", obstacle
    undecided = ", ".join(check.id for check in musts if check.ok is None)
    return ("error", obstacle or f"could not decide {undecided}") if obstacle or undecided else ("passed", "")


def result_of(findings: Findings) -> RunResult:
    plan, checks = findings.plan, findings.all_checks()
    verdict, reason = _verdict(checks, findings.obstacle)
    notes = list(dict.fromkeys(findings.notes))
    result = ScenarioResult(
        "probe", verdict, _model(findings), reason=reason, kinds=[plan.kind], checks=checks, notes=notes
    )
    return RunResult([result], target=f"{plan.kind}://{plan.address}", title="Firmware probe")


def _model(findings: Findings) -> str:
    return "".join(filter(str.isprintable, findings.model[:_LONGEST_MODEL])).strip()


def profile_of(findings: Findings) -> Profile:
    names = FIRMWARE[findings.plan.kind].model_fields
    return Profile(
        kind=findings.plan.kind,
        model=_model(findings),
        switches={name: findings.switches[name] for name in names if name in findings.switches},
        unmeasured=[name for name in names if name not in findings.switches],
        checks={check.id: OUTCOMES[check.ok] for check in findings.all_checks()},
    )


def profile_text(profile: Profile) -> str:
    """Each switch that was not measured has the reason beside it."""
    head = yaml.safe_dump(profile.model_dump(exclude={"unmeasured", "checks"}), sort_keys=False, allow_unicode=True)
    reasons = "".join(f"\n  - {name}  # {why_unmeasured(profile.kind, name)}" for name in profile.unmeasured)
    return f"{head}unmeasured:{reasons or ' []'}\n{yaml.safe_dump({'checks': profile.checks}, sort_keys=False)}"
