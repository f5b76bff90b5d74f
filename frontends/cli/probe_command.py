import asyncio
import os
import re
import signal
import sys
import textwrap
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, cast, get_args

import click

from ...conformance.firmware.baseline import compare
from ...conformance.firmware.findings import Findings
from ...conformance.firmware.kept_records import KeptRecords
from ...conformance.firmware.plan import USUAL_WAIT, Plan
from ...conformance.firmware.probe import OUTCOMES, probe, profile_of, profile_text, result_of
from ...conformance.suite import Twin
from ...network.interface import Address, parse_address
from ...network.sockets import SocketNetwork, run_on_sockets
from ...network.tls import parse_fingerprint
from ...reports.files import report_paths, write_reports
from ...reports.model import Check, RunResult
from ...reports.text import printable
from ...scenarios.profiles import Profile
from ...timebase.clock import SystemClock
from ...timebase.durations import parse_duration
from ...timebase.zones import RuleZone, Zone, parse_zone
from ...wire.punches import Kind
from ...wire.settings import unknown
from ...wire.zkteco.packets import parse_comm_key
from .common import FOLDER, BadInput, check_outputs, stop_signal, user_errors, writing

PASSWORD = "PUNCHBENCH_PASSWORD"
_PROFILE = "profile.yaml"
_PUSHING = ("push_terminal", "zkteco_adms")
_WITH_LOGIN = ("hikvision", "dahua")
_COLOURS = {"passed": "green", "failed": "red", "undecided": "yellow"}


def _terminal(text: str) -> tuple[Kind, Address]:
    kind, found, place = text.partition("://")
    if "@" in text:
        raise ValueError(f"give the user with --user, and the password in {PASSWORD}")
    if not found:
        raise ValueError(f"{text!r} is not KIND://HOST:PORT; write it like zkteco://127.0.0.1:4370")
    if kind not in get_args(Kind):
        raise ValueError(unknown("kind", kind, get_args(Kind)))
    address = parse_address(place.removesuffix("/"))
    if not re.fullmatch(r"[\w:%-]{1,63}(\.[\w%-]{1,63})*\.?", address.host, re.ASCII):
        raise ValueError(f"{address.host!r} is not a host's name or address")
    return cast(Kind, kind), address


def _wait(text: str) -> float:
    if (seconds := parse_duration(text)) <= 0:
        raise ValueError(f"{text!r} is no time to wait")
    return seconds


@click.command("probe")
@click.argument("terminal", type=_terminal, metavar="KIND://HOST:PORT")
@click.option("--user", default="admin", show_default=True, help="The account on a Hikvision or Dahua.")
@click.option("--zone", type=parse_zone, metavar="ZONE", help="Where the terminal is.  [default: this PC's offset]")
@click.option("--allow-writes", is_flag=True, help="Test the clock and put it back, or acknowledge pushed records.")
@click.option(
    "--punch/--no-punch", default=None, help="Ask for a punch.  [default: at a keyboard, if the log is empty]"
)
@click.option("--streams", is_flag=True, help="Open event streams, which takes events from a connector that uses them.")
@click.option(
    "--wait", type=_wait, default=f"{USUAL_WAIT}s", metavar="TIME", show_default=True, help="For each punch or resend."
)
@click.option(
    "--fingerprint", type=parse_fingerprint, metavar="SHA256", help="Use HTTPS, and only with this certificate."
)
@click.option("--serial", help="The push terminal to answer.  [default: the first that calls]")
@click.option(
    "--records",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep pushed records here.  [default: beside --out]",
)
@click.option("--baseline", metavar="FILE", help="An earlier profile.yaml to compare with.")
@click.option(
    "--out", type=FOLDER, default="punchbench-probe", show_default=True, help="For profile.yaml and the reports."
)
@user_errors()
def command(
    terminal: tuple[Kind, Address],
    zone: Zone | None,
    allow_writes: bool,
    punch: bool | None,
    records: Path | None,
    baseline: str | None,
    out: Path,
    **options: Any,
) -> None:
    """A zkteco, hikvision or dahua is called at HOST:PORT, with the password or comm key in PUNCHBENCH_PASSWORD.
    For a push_terminal or zkteco_adms, the probe listens there. Without --allow-writes it only reads.
    """
    kind, address = terminal
    _check_options(kind, zone, allow_writes, options)
    password, old = _password(kind), _baseline(baseline, kind)
    check_outputs([out / _PROFILE, *report_paths(out)])
    with ExitStack() as cleanup:
        kept = None
        if allow_writes and kind in _PUSHING:
            records = records or out.resolve().with_name(f"{out.resolve().name}-records.jsonl")
            kept = _open_records(records, out, kind)
            cleanup.callback(kept.close)
        plan = Plan(
            kind=kind,
            address=address,
            network=SocketNetwork(),
            clock=SystemClock(),
            zone=zone or RuleZone(time.localtime().tm_gmtoff),
            say=_say,
            password=password,
            allow_writes=allow_writes,
            punch="always" if punch else "if_empty" if punch is None and sys.stdin and sys.stdin.isatty() else "never",
            keep=kept.keep if kept else None,
            **options,
        )
        findings = Findings(plan)
        run_on_sockets(_until_signalled(findings))
    if kept and kept.count:
        _say(f"The records that were acknowledged will not be sent again. They are in {records}: keep it private.")
    sys.exit(_report(findings, old, out).exit_code)


def _say(text: str) -> None:
    with suppress(OSError):  # a closed pipe must not keep the clock from being put back
        click.echo(printable(text), err=True)


def _check_options(kind: Kind, zone: Zone | None, allow_writes: bool, options: dict[str, Any]) -> None:
    if kind == "zkteco_adms" and allow_writes and zone is None:
        raise BadInput("answering an ADMS terminal sets its clock, so --allow-writes needs --zone")
    if options["streams"] and not allow_writes:
        raise BadInput("--streams changes what the terminal streams to others, so it needs --allow-writes")
    for option, kinds in (("streams", _WITH_LOGIN), ("fingerprint", _WITH_LOGIN), ("serial", _PUSHING)):
        if options[option] and kind not in kinds:
            raise BadInput(f"--{option} is for {' and '.join(kinds)}, not for {kind}")
    if not re.fullmatch(r'[^"\\]+', options["user"]) or not options["user"].isprintable():
        raise BadInput("--user is empty, or holds a quote, a backslash or a control character")


def _password(kind: Kind) -> str:
    """An empty one is not tried, since that would spend a login."""
    password = os.environ.get(PASSWORD, "")
    if kind in _WITH_LOGIN and not password:
        raise BadInput(f"put the terminal's password in {PASSWORD}")
    try:
        if kind == "zkteco":
            parse_comm_key(password)
    except ValueError as error:
        raise BadInput(f"{PASSWORD}: {error}") from None
    return password


def _baseline(name: str | None, kind: Kind) -> Profile | None:
    profile = None if name is None else Twin.load(name).profile
    if profile and profile.kind != kind:
        raise BadInput(f"{name} is a profile for {profile.kind}, not {kind}")
    return profile


def _open_records(path: Path, out: Path, kind: Kind) -> KeptRecords:
    if path.resolve().is_relative_to(out.resolve()):
        raise BadInput("pushed records are personal data, so --records must lie outside --out")
    with writing(path):
        return KeptRecords(path, kind)


async def _until_signalled(findings: Findings) -> None:
    stopped = stop_signal()
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    probing, waiting = asyncio.ensure_future(probe(findings)), asyncio.ensure_future(stopped.wait())
    await asyncio.wait([probing, waiting], return_when=asyncio.FIRST_COMPLETED)
    waiting.cancel()
    if probing.cancel():
        findings.obstacle = "the probe was interrupted"
        _say("Stopping. Whatever was changed is put back first.")
    with suppress(asyncio.CancelledError):
        await probing


def _check_line(check: Check) -> str:
    outcome = OUTCOMES[check.ok]
    seen = check.detail if check.ok is not False else f"{check.detail}. Expected: {check.title}"
    text = textwrap.fill(printable(seen), 120, initial_indent=" " * 38, subsequent_indent=" " * 38).lstrip()
    return f"{click.style(f'{outcome:<9}', fg=_COLOURS[outcome])} {check.level:<6} {check.id:<20} {text}"


def _report(findings: Findings, old: Profile | None, out: Path) -> RunResult:
    """A probe that did not finish writes no profile, so it cannot spoil an earlier one."""
    run, profile = result_of(findings), profile_of(findings)
    result, written = run.scenarios[0], []
    if not findings.obstacle:
        written.append(out / _PROFILE)
        written[0].write_text(profile_text(profile), "utf-8")
        result.notes += [f"Not measured: {', '.join(profile.unmeasured)}"] * bool(profile.unmeasured)
    if old:
        changes, run.complaints = compare(old, profile)
        result.notes += [] if findings.obstacle else [f"Changed: {each}" for each in changes] or ["Nothing changed."]
    written += write_reports(run, out)
    counts = Counter(OUTCOMES[check.ok] for check in result.checks)
    shown = [check for check in result.checks if check.id in findings.checks or not findings.obstacle]
    lines = [
        printable(f"{run.target}  {result.title}".strip()),
        *map(_check_line, shown),
        *map(printable, result.notes),
    ]
    lines += [click.style(each, fg="red") for each in run.complaints]
    lines += [f"Written: {', '.join(map(str, written))}"]
    lines += [printable(f"{'Stopped' if findings.obstacle else 'No verdict'}: {result.reason}")] * bool(result.reason)
    click.echo("\n".join([*lines, ", ".join(f"{counts[each]} {each}" for each in _COLOURS if counts[each])]))
    return run
