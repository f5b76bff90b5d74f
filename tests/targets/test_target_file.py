import ast
import json
import pickle
import subprocess
import tomllib
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from punchbench.conformance.targets.outside import load_target
from punchbench.conformance.targets.templates import escape_for, fill, fill_command
from punchbench.scenarios.loader import select
from punchbench.scenarios.yaml_file import InvalidFile
from support import script_of
from support.targets import ONE_PUNCH, judged, write_target

AWKWARD = """a"b'c\\ {{ 7 * 7 }} $(echo d) <e> & é #"""


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("mdoe: once", ":5: mdoe: unknown key 'mdoe'; did you mean 'mode'"),
        ("command: python sync.py", "command: Input should be a valid list"),
        ("command: ['{{ termnal.host }}']", "did you mean 'terminal'"),
        ("env: {A: '{{ zone'}", "env.A: line 1 of the template"),
        ("templates: [missing.json]", "missing.json: No such file"),
        ("templates: [../outside]", "must lie inside"),
        ("delivers: http", "`delivers: http` and the key `http` go together"),
        ("speed: 10", ":5: speed: this is only for `mode: daemon`"),
        ("reads: [push_terminal]", "needs `mode: daemon`"),
        ("mode: daemon\nready: '('", "not a regular expression"),
        ("mode: daemon\nclock: told", "a daemon is not told the time"),
        ("can: [commands]", "need `delivers: platform`"),
    ],
)
def test_a_bad_target_file_is_refused_with_its_cause(tmp_path, keys, cause):
    with pytest.raises(InvalidFile) as refusal:
        load_target(write_target(tmp_path, keys=keys))
    assert cause in str(refusal.value)


def test_a_target_survives_pickling(tmp_path):
    target = load_target(write_target(tmp_path, keys="punch: {zone: Europe/Berlin}"))
    assert pickle.loads(pickle.dumps(target)).file == target.file


@pytest.mark.parametrize(
    ("name", "template", "parse"),
    [
        ("a.json", '"{{ zone }}"', json.loads),
        ("a.json", "{{ zone | tojson }}", json.loads),
        ("a.py", "'{{ zone }}'", ast.literal_eval),
        ("a.yaml", '"{{ zone }}"', yaml.safe_load),
        ("a.toml", 'a = "{{ zone }}"', lambda text: tomllib.loads(text)["a"]),
        ("a.xml", "<a b='{{ zone }}'/>", lambda text: ElementTree.fromstring(text).get("b")),
    ],
)
@given(value=st.text(st.characters(categories=["L", "N", "P", "S"])))
@example(value=AWKWARD)
def test_a_value_stays_text_in_a_file(name, template, parse, value):
    assert parse(fill(template, {"zone": value}, escape_for(name))) == value


@pytest.mark.parametrize("command", [["printf", "%s", "{{ zone }}"], ["sh", "-ec", "printf %s {{ zone }}"]])
def test_a_value_stays_text_in_a_command(command):
    assert subprocess.check_output(fill_command(command, {"zone": AWKWARD}), text=True) == AWKWARD


def test_a_line_break_cannot_add_a_setting():
    with pytest.raises(ValueError, match="line break"):
        fill("password = {{ zone }}", {"zone": "a\nadmin = yes"}, escape_for("a.ini"))


def test_templates_and_setup_come_before_the_first_poll(tmp_path):
    (tmp_path / "target").mkdir()
    (tmp_path / "target" / "settings.py.jinja").write_text(
        'GATE = {"name": "{{ terminal.name }}", "host": "{{ terminal.host }}", "port": {{ terminal.port }}}'
    )
    keys = "clock: told\ntemplates: [settings.py.jinja]\nsetup: [[cp, settings.py, config.py]]"
    code = "from config import GATE\nfor punch in read(GATE): print(json.dumps(punch))"
    result = judged(tmp_path, code, keys, ONE_PUNCH.replace("gate", json.dumps(AWKWARD)))
    assert result.verdict == "passed", (result.reason, result.logs)


def test_a_password_is_masked_in_the_output(tmp_path):
    scenario = ONE_PUNCH.replace("zkteco", "zkteco, password: 918273")
    result = judged(tmp_path, "sys.exit(site['terminals'][0]['password'])", "clock: told", scenario)
    assert "***" in result.reason and "918273" not in repr(result.logs) + result.reason + repr(result.notes)


def with_step(step):
    return ONE_PUNCH.replace("10m", "1h").replace("}}]", f"}}}}, {step}]")


@pytest.mark.parametrize(
    ("keys", "scenario", "reason"),
    [
        ("", ONE_PUNCH.replace("zkteco", "dahua"), "does not read dahua"),
        ("", with_step("{at: 9m, command: {rewind: 1h}}"), "lacks: commands"),
        ("", ONE_PUNCH.replace("zkteco", "zkteco, firmware: {transports: udp}"), "lacks: udp"),
        ("can: [udp]", ONE_PUNCH.replace("zkteco", "zkteco, firmware: {transports: udp}"), None),
        ("reads: [hikvision]", ONE_PUNCH.replace("zkteco", "hikvision, pushes: true"), "does not listen"),
        ("", with_step("{at: 7m, expect: {stored: 1}}"), "within 2m"),
        ("", with_step("{at: 25m, expect: {stored: 1}}"), None),
        ("", with_step("{at: 7m, expect: {failed_logins: at most 1}}"), None),
        ("clock: faketime", with_step("{at: 50m, expect: {screen_error: -1s to 1s}}"), "to the second"),
        ("most_terminals: 1", ONE_PUNCH.replace("zkteco", "zkteco, count: 2"), "has 2 terminals"),
        ("poll: 30s", with_step("{at: 6m, expect: {stored: 1}}"), None),
    ],
)
def test_what_cannot_be_judged_fairly_is_skipped(tmp_path, keys, scenario, reason):
    lack = load_target(write_target(tmp_path, keys=keys if "clock" in keys else f"clock: told\n{keys}")).lacks(
        script_of(scenario)
    )
    assert lack is None if reason is None else reason in lack


@pytest.mark.parametrize(
    ("name", "reason"), [("clock-a-year-ahead", "name it to play it"), ("quick-platform-outage/zkteco", "never meets")]
)
def test_some_bundled_scenarios_are_played_only_when_named(tmp_path, name, reason):
    path, script = write_target(tmp_path, keys="clock: told"), select([name], kinds=["zkteco"])[0]
    assert reason in load_target(path).lacks(script)
    assert load_target(path, [name]).lacks(script) is None
