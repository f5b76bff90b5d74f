"""Small scenarios and results for the tests of reports and of the pytest plugin."""

from punchbench.conformance.suite import RULES
from punchbench.reports.model import Check, Diagnosis, Outage, PunchResult, RunResult, ScenarioResult, Series, WireFrame
from support import scenario_text

STEADY = scenario_text("""
    title: One punch
    tags: [smoke]
    duration: 10m
    terminals: {gate: {kind: zkteco}}
    steps: [{at: 5m, punch: {user: AB1}}]
""")

# Passes, and loses a punch under `--revert original-connector`.
SET_BACK = scenario_text("""
    title: A clock is set back
    tags: [clock]
    duration: 30m
    terminals: {gate: {kind: zkteco, password: 918273}}
    steps:
      - {at: 5m, punch: {user: 101}}
      - {at: 10m, set_clock: {skew: -1h}}
      - {at: 15m, punch: {user: 102}}
      - {at: 20m, outage: {of: platform, for: 5m}}
    proves: [{fix: clock-went-back, fails: no-loss, without: [record-mark]}]
""")
BROKEN = "original-connector"

# It reads no kind that these scenarios use, so its command is never started.
DAHUA_ONLY = "name: dahua-only\ncommand: ['{{ python }}', -c, pass]\nreads: [dahua]\n"
IDLE = "name: idle\ncommand: ['{{ python }}', -c, print('nothing to do')]\nreads: [zkteco]\npoll: 20m\n"


def lay_out(folder):
    files = {
        "steady.yaml": STEADY,
        "set-back.yaml": SET_BACK,
        "dahua/target.yaml": DAHUA_ONLY,
        "idle/target.yaml": IDLE,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def run_saying(text):
    """A run with `text` wherever a target, a terminal or a user's file can put its own."""
    frames = [WireFrame(1, text, True, f"{text}\n{text}")]
    scenarios = [
        ScenarioResult(
            text,
            verdict,
            title=text,
            about=text,
            reason=text,
            kinds=["zkteco"],
            checks=[Check(text, False, text, title=text, wire=frames)],
            diagnoses=[Diagnosis(text, text)],
            punches=[PunchResult("gate", "1", "", "", [], "lost", at=1)],
            notes=[text],
            replay=text,
            known_failure=known,
            source=text,
            start="2026-10-29 11:00:00",
            length=60,
            series=[Series("screen", text, [(0, 0), (60, 5)])],
            outages=[Outage(text, text, 0, 5)],
            wire=frames,
            logs={text: text},
        )
        for verdict, known in (("failed", None), ("failed", text), ("error", None), ("skipped", None), ("passed", None))
    ]
    return RunResult(scenarios, text, [text], [text], [text], RULES, text, text)


def probe_run():
    asked = [
        WireFrame(0.012, "terminal", True, "GET /ISAPI/System/time HTTP/1.1\r\nAuthorization: ***\r\n\r\n"),
        WireFrame(0.031, "terminal", False, "HTTP/1.1 200 OK\r\n\r\n<Time><timeZone>CST-8:00:00</timeZone></Time>"),
    ]
    checks = [
        Check("clock-readable", True, "the screen is 2 s fast", title="The clock can be read", wire=asked),
        Check("zone-agrees", False, "it states +08:00 and shows +05:45", title="The zone fits the screen", wire=asked),
        Check("page-cap", None, "the log holds too few records to tell", "SHOULD", "A page holds what was asked for"),
    ]
    result = ScenarioResult("hikvision", "failed", "DS-K1T341 V3.2.30", kinds=["hikvision"], checks=checks)
    return RunResult([result], "hikvision://127.0.0.1:8080", title="Firmware probe")
