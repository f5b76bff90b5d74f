import pytest

from support.targets import ONE_PUNCH, judged

TOLD = "clock: told\n"
OUTAGE = ONE_PUNCH.replace("}}]", "}}, {at: 6m, outage: {of: platform, for: 1h}}]").replace("10m", "15m")
BACK_END = """
delivers: http
env: {API: "{{ endpoint }}"}
http:
  punches: {method: POST, path: /api/*/checkins, status: 201, body: '{"saved": true}'}
  each: data.rows
  others: [{path: /login, body: '{"token": "{{ terminal.name }}"}'}]
punch: {terminal: device, user: employee.code, time: at, time_format: "%d/%m/%Y %H:%M:%S", zone: UTC}
"""
POSTER = """
from datetime import datetime, timedelta
from urllib.request import urlopen

def post(rows):
    token = json.load(urlopen(os.environ["API"] + "/login"))["token"]
    body = json.dumps({"device": token, "data": {"rows": rows}}).encode()
    reply = urlopen(os.environ["API"] + "/api/v2/checkins", body)
    assert (reply.status, json.load(reply)) == (201, {"saved": True})

utc = lambda punch: datetime.fromisoformat(punch["time"]) - timedelta(hours=5, minutes=45)
rows = [{"employee": {"code": each["user"]}, "at": f"{utc(each):%d/%m/%Y %H:%M:%S}"} for each in read()]
if rows and not (state / "sent").exists():
"""
STORE = "delivers: command\nstored: [cat, '{{ state }}/rows']\n"


def test_repeated_deliveries_are_merged(tmp_path):
    result = judged(tmp_path, keys=TOLD)
    assert result.logs["stdout"].count("007") == 3
    assert (result.verdict, result.punches[0].stored) == ("passed", ["2026-10-29 11:05:00"])


@pytest.mark.parametrize(
    ("time", "keys"),
    [
        ("2026-10-29T05:20:00.250Z", ""),
        ("2026-10-29T11:05:00+05:45", ""),
        (1793251200, "punch: {time_format: unix}"),
        (1793251200000, "punch: {time_format: unix_ms}"),
    ],
)
def test_times_are_converted_to_the_office(tmp_path, time, keys):
    result = judged(tmp_path, f"read(); print(json.dumps(dict(user='007', time={time!r})))", TOLD + keys)
    assert result.punches[0].stored == ["2026-10-29 11:05:00"]


@pytest.mark.parametrize(("code", "verdict"), [(0, "passed"), (1, "failed")])
def test_directions_are_translated_and_checked(tmp_path, code, verdict):
    script = f"for punch in read(): print(json.dumps(punch | dict(direction={code})))"
    scenario = ONE_PUNCH.replace("007", "007, direction: in")
    assert judged(tmp_path, script, TOLD + "punch: {directions: {0: in, 1: out}}", scenario).verdict == verdict


def test_logging_on_stdout_is_noted_and_harmless(tmp_path):
    result = judged(tmp_path, """print("Connecting"); print('{"level": "info", "time": 1}'); deliver()""", TOLD)
    assert result.verdict == "passed" and "'Connecting'" in result.notes[0]


@pytest.mark.parametrize(
    ("sending", "verdict"),
    [("post(rows); (state / 'sent').touch()", "passed"), ("(state / 'sent').touch(); post(rows)", "failed")],
)
def test_the_catch_all_obeys_platform_outages(tmp_path, sending, verdict):
    result = judged(tmp_path, f"{POSTER}    {sending}", TOLD + BACK_END, OUTAGE)
    assert result.verdict == verdict, (result.reason, result.logs)
    assert "Polls that failed: 1." in result.notes[0]


@pytest.mark.parametrize("request_", ["f'{api}/in?{form}'", "f'{api}/in', form.encode()"], ids=["query", "form"])
def test_the_catch_all_reads_forms_and_queries(tmp_path, request_):
    code = f"""
    import urllib.parse, urllib.request
    api = os.environ["API"]
    for form in map(urllib.parse.urlencode, read()):
        urllib.request.urlopen({request_})
    """
    keys = TOLD + "delivers: http\nenv: {API: '{{ endpoint }}'}\nhttp: {punches: {path: %s}}"
    assert judged(tmp_path, code, keys % "/in").verdict == "passed"
    astray = judged(tmp_path, code, keys % "/punches")
    assert astray.verdict == "error" and " /in" in astray.reason


@pytest.mark.parametrize(("opening", "fate"), [("w", "stored"), ("a", "duplicated")])
def test_repeats_in_its_own_storage_fail(tmp_path, opening, fate):
    code = f"sys.stdout = open(state / 'rows', {opening!r}); deliver()"
    assert judged(tmp_path, code, TOLD + STORE).punches[0].fate == fate


def test_a_stored_command_that_fails_gives_no_verdict(tmp_path):
    result = judged(tmp_path, "read()", TOLD + STORE)
    assert result.verdict == "error" and "`stored` command exited with 1 (" in result.reason
