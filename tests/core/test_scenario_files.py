import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punchbench.scenarios.loader import load_scripts, scripts_from
from punchbench.scenarios.yaml_file import SIZE_LIMIT, InvalidFile, YamlFile, dump
from punchbench.timebase.moments import format_wall
from support import cli, scenario_text, script_of

GATE = "terminals:\n  gate: {kind: zkteco}\n"  # lines 4 and 5, after the usual office


def step(text):
    return f"{GATE}steps:\n  - {text}\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (GATE + "stpes: []", "6: stpes: unknown key 'stpes'; did you mean 'steps'?"),
        (step("{at: 1m, punch: {terminal: gat, user: 1}}"), "7: steps[0].punch.terminal: unknown terminal 'gat'; did"),
        (step("{at: 5mins, punch: {user: 1}}"), "7: steps[0].at: unknown unit 'mins' in '5mins'; did you mean 'min'?"),
        (step("{at: 2h, punch: {user: 1}}"), "7: steps[0].at: 2h after the start is past the duration of 1h"),
        (step("{at: 2026-10-28 09:00, wipe: {}}"), "7: steps[0].at: 2026-10-28 09:00 is before the start"),
        (step("{at: 1m, punch: {user: 1, direction: inn}}"), "unknown value 'inn'; did you mean 'in'?"),
        (step("{at: 1m, punch: {}}"), "7: steps[0].punch.user: this key is required"),
        (step("{at: 1m}"), "7: steps[0]: a step does exactly one thing, but this one has nothing"),
        (step("{at: 1m, wipe: {}, restart: connector}"), "this one has restart and wipe"),
        (step("{at: 1m, outage: {of: platfrom, for: 1m}}"), "7: steps[0].outage.of: unknown terminal 'platfrom'"),
        (step("{at: 1m, punch: {user: 1, count: 1000001}}"), "less than or equal to 1000000"),
        (step("{at: 0s, punch: {user: 1, count: 900000}}").replace("zkteco", "zkteco, count: 9"), "limit of 1,000,000"),
        ("zone: Asia/Katmandoo\n" + GATE, "3: zone: unknown zone 'Asia/Katmandoo'; did you mean 'Asia/Katmandu'?"),
        ("start: 2026-02-30 09:00\n" + GATE, "3: start: '2026-02-30 09:00' is not a real date"),
        (GATE.replace("zkteco", "zktecko"), "5: terminals.gate.kind: unknown value 'zktecko'; did you mean 'zkteco'?"),
        (GATE.replace("}", ", firmware: {record_sise: 8}}"), "5: terminals.gate.firmware.record_sise: unknown key"),
        (GATE.replace("}", ", firmware: zkteco-k41}"), "unknown profile 'zkteco-k41'; did you mean 'zkteco-k40'?"),
        (GATE.replace("}", ", password: secret}"), "5: terminals.gate.password: a ZKTeco's password is its comm key"),
        (GATE.replace("}", ", firmware: {record_size: 16}, users: {A7: Mira}}"), "'A7' is not a number"),
        (GATE + "  gate: {kind: zkteco}", "6: the key 'gate' appears twice"),
        (GATE.replace("}", ", clock: {drift: 2h}}"), "5: terminals.gate.clock.drift: Input should be less than"),
        (GATE + "format: 2", "6: format: unknown value '2'"),
        (GATE + "steps: [\n", "7: did not find expected node content"),
        (GATE + "\ttitle: tabs", "line 6 has a tab where YAML needs plain spaces"),
        (GATE + "title:\xa0pasted\nabout: it", "line 6 has a no-break space where YAML needs plain spaces"),
        (GATE + "---\ntitle: two", "6: a second document starts here"),
        (GATE + "title: " + "[" * 40, "6: nested deeper than the limit of 32"),
    ],
)
def test_mistakes_are_named_with_their_line(body, message):
    with pytest.raises(InvalidFile) as refusal:
        script_of(body)
    assert str(refusal.value).startswith("test.yaml:")
    assert message in str(refusal.value)


def test_an_alias_bomb_and_a_huge_file_are_refused():
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
    with pytest.raises(InvalidFile, match="over the limit of 3,000,000 values"):
        YamlFile("bomb.yaml", bomb.encode())
    with pytest.raises(InvalidFile, match="larger than the limit of 32 MiB"):
        YamlFile("huge.yaml", bytes(SIZE_LIMIT + 1))


def test_scalars_stay_text():
    script = script_of("zone: +5:45\nterminals: {no: {kind: zkteco}}\nsteps: [{at: 0s, punch: {user: 007}}]")
    assert (script.cues[0].value.terminal, script.cues[0].value.user) == ("no", "007")
    assert script.scenario.zone.offset_at(0) == 20700


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them(tmp_path, encoding, newline):
    text = scenario_text(
        "title: Café — हाजिरी 考勤\nterminals:\n  ढोका: {kind: zkteco, users: {é7: Zoë}}\n"
        "steps:\n  - {at: 1m, punch: {user: é7}}  # déjà\n"
    )
    (tmp_path / "saved.yaml").write_text(text, encoding, newline=newline)
    [script] = load_scripts(tmp_path / "saved.yaml")
    assert script.scenario == script_of(text).scenario
    assert script.source.splitlines() == text.splitlines()


def test_another_encoding_is_refused_by_name():
    with pytest.raises(InvalidFile, match=r"old.yaml:2: not UTF-8 or UTF-16 text .*; save it as UTF-8"):
        YamlFile("old.yaml", "zone: UTC\ntitle: Café au lait".encode("cp1252"))


def test_workdays_generate_punches_and_history():
    body = "start: 2026-10-29 00:00\nduration: 4d\n" + GATE + "workdays: [{users: [1, 2], days_before: 2, spread: 5m}]"
    script = script_of(body)
    assert script.cues == script_of(body).cues
    times = [format_wall(script.scenario.start + int(cue.at)) for cue in script.cues]
    assert [time[:10] for time in times] == ["2026-10-29"] * 4 + ["2026-10-30"] * 4  # then the weekend
    assert all("08:55" <= time[11:] <= "09:05:00" or "17:25" <= time[11:] <= "17:35:00" for time in times)
    assert len(script.units["gate"].history) == 8


def test_a_step_that_names_a_fleet_happens_on_each_member():
    script = script_of("terminals: {door: {kind: zkteco, count: 3}}\nsteps: [{at: 1m, punch: {user: 1}}]")
    assert [cue.value.terminal for cue in script.cues] == ["door-1", "door-2", "door-3"]
    assert len({unit.serial for unit in script.units.values()}) == 3


texts = st.text(st.characters(codec="utf-8"), max_size=12)
documents = st.recursive(texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3))


@given(st.dictionaries(texts.filter(lambda key: key != "<<"), documents, min_size=1, max_size=3))
def test_what_is_dumped_loads_the_same(data):
    assert YamlFile("dumped.yaml", dump(data).encode()).data == data


@settings(max_examples=300, deadline=None)
@given(
    st.integers(0, 250), st.integers(0, 20), st.binary(max_size=8) | st.sampled_from([b"[", b"{", b"*a", b": ", b"-"])
)
def test_any_damage_gives_a_scenario_or_a_named_error(at, length, damage):
    clean = scenario_text(step("{at: 1m, punch: {user: 1}}\n  - {at: 2m, outage: {of: gate, for: 5m}}")).encode()
    with contextlib.suppress(InvalidFile):
        assert scripts_from(YamlFile("damaged.yaml", clean[:at] + damage + clean[at + length :]), "damaged")


def test_an_unquoted_null_is_no_value_and_a_quoted_one_is_text():
    assert YamlFile("site.json", b'{"password": null, "user": "null", "serial": ~}').data == {"user": "null"}
    words = {"users": ["null", "NULL", "~", ""]}
    assert YamlFile("dumped.yaml", dump(words).encode()).data == words


@pytest.mark.parametrize("command", ["run", "check", "serve"])
def test_a_bad_file_exits_2_without_a_traceback(tmp_path, command):
    (tmp_path / "bad.yaml").write_text(scenario_text(GATE + "stpes: []"))
    ran = cli(command, "bad.yaml", cwd=tmp_path)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert ran.stderr.startswith("Error: bad.yaml:6: stpes: unknown key")


def test_the_schema_describes_the_language():
    schema = json.loads(cli("schema").stdout)
    assert set(schema["required"]) == {"zone", "start", "duration", "terminals"}
    assert {"punch", "outage", "expect"} <= set(schema["$defs"]["Step"]["properties"])
