import pytest

from punchbench.scenarios.loader import select
from punchbench.stage.performance import settling_time
from support import program
from support.targets import example_on

CLOCK_FAULTS = {
    "future-punch/zkteco": "watermark-ahead",
    "clock-hours-ahead/zkteco": "watermark-ahead",
    "clock-set-back/zkteco": "clock-went-back",
    "berlin-summer-time-ends/zkteco": "clock-went-back",
    "same-second/zkteco": "same-second",
}


@pytest.fixture(autouse=True)
def _faketime():
    program("faketime")


@pytest.mark.parametrize("name", CLOCK_FAULTS)
def test_the_naive_script_fails_with_the_right_diagnosis(name):
    result = example_on("pyzk-naive", name)
    assert (result.verdict, result.check("no-loss").ok) == ("failed", False)
    assert [each.id for each in result.diagnoses] == [CLOCK_FAULTS[name]]


@pytest.mark.parametrize("name", [*CLOCK_FAULTS, "49-byte-records", "thirtieth-of-february", "old-models"])
@pytest.mark.parametrize("example", ["pyzk-mended", "node-stepped"])
def test_the_sound_examples_pass(example, name):
    program("node")
    result = example_on(example, name)
    assert result.verdict == "passed", (result.reason, result.logs)
    assert all(check.ok for check in result.checks)


@pytest.mark.parametrize(
    "name",
    [
        "quick-clock-ahead/zkteco",
        "quick-factory-zone/hikvision",
        "quick-clock-back/dahua",
        "quick-platform-outage/push_terminal",
        "quick-punches/zkteco_adms",
    ],
)
def test_the_reference_connector_passes_as_a_daemon(name):
    result = example_on("reference-daemon", name)
    assert result.verdict == "passed", (result.reason, result.checks, result.logs)


def test_pyzk_garbles_49_byte_records():
    result = example_on("pyzk-naive", "49-byte-records")
    assert [punch.fate for punch in result.punches] == ["stored", "lost", "lost", "lost", "lost"]
    assert result.check("no-phantom").ok is False


def test_pydahua_stops_at_1024_records():
    result = example_on("pydahua", "dahua-offset-ignored")
    assert (result.verdict, result.fates["stored"], result.punches[-1].fate) == ("failed", 1024, "lost")
    assert example_on("pydahua", "quick-punches/dahua").verdict == "passed"


def test_django_fingerprint_attendance_sends_a_fractional_zone():
    result = example_on("django-adms", "quick-punches/zkteco_adms")
    assert (result.verdict, result.check("clock-right").ok) == ("failed", False), (result.reason, result.logs)
    assert any("TimeZone=5.75" in frame.text for frame in result.wire)


def test_realtime_scenarios_take_under_five_minutes():
    scenarios = [script.scenario for script in select(tags=["realtime"])]
    assert scenarios
    assert all(each.duration + settling_time(each, 60) < 300 for each in scenarios)
