"""The probe recovers each switch and each bundled profile over real sockets, and measures nothing wrongly."""

from typing import Literal, get_args, get_origin

import pytest

from punchbench.conformance.firmware.probe import profile_of, profile_text
from punchbench.conformance.firmware.switches import CONDITIONS, FIRMWARE, UNOBSERVABLE
from punchbench.scenarios.profiles import bundled_profiles, load_profile
from support.probe import EVERYTHING, KINDS, Bench, on_sockets

NUMBERS = {
    "packet_size": [1008],
    "batch_size": [2],
    "batch_gap": ["3s"],
    "page_cap": [10, 1],
    "search_id_max": [20],
    "nonce_uses": [2, 190],
    "lockout": [3],
    "replay_rate": [3.5],
    "stream_slots": [2],
    "slot_linger": ["30s"],
    "row_cap": [50],
    "record_gap": ["2s"],
    "empty_connections": ["9s"],
    "keepalive": ["0s", "60s"],
    "resend": ["10s"],
}
OLDER = {"zkteco": 40, "hikvision": 32, "dahua": 60, "zkteco_adms": 130}


def values_of(name, field):
    if field.annotation is bool:
        return [not field.default]
    if get_origin(field.annotation) is Literal:
        return [value for value in get_args(field.annotation) if value != field.default]
    return NUMBERS[name]


def enrol_between_punches(bench):
    bench.simulator.administer("enrol", "104")
    bench.punch("104")


def bench_for(kind, switches):
    """Meets the conditions under which those switches show."""
    terminal, options = {"firmware": dict(switches)}, EVERYTHING | {"streams": kind in ("hikvision", "dahua")}
    bench = Bench(kind, terminal, options)
    if kind in OLDER:
        terminal["older"] = {"punches": 3 if "batch_size" in switches else OLDER[kind]}
    if kind == "push_terminal":
        bench.prepare = enrol_between_punches
    if "time_last" in switches:
        terminal["firmware"]["record_size"] = 8
    if "empty_log" in switches:
        terminal["history"] = []
        del terminal["older"]
        options["punch"] = "never"
    if "ntp_noise" in switches:
        terminal["clock"], bench.idle = {"mode": "ntp"}, 700
    if "slot_linger" in switches:
        options["wait"] = 700
    if switches.get("second_client") == "silent":
        options["timeout"] = 5
    return bench


def cases_of(kind):
    fields = FIRMWARE[kind].model_fields
    observable = [name for name in fields if name not in UNOBSERVABLE[kind]]
    profiles = [profile for profile in map(load_profile, bundled_profiles()) if profile.kind == kind]
    return [{name: value} for name in observable for value in values_of(name, fields[name])] + [
        profile.switches for profile in profiles
    ]


def faults_of(bench, wanted, folder):
    """The profile goes through its file, as a twin does."""
    (folder / "profile.yaml").write_text(profile_text(profile_of(bench.findings)))
    profile, real = load_profile("profile.yaml", folder), bench.simulator.firmware
    twin = type(real).model_validate(profile.switches)
    assert sorted([*profile.switches, *profile.unmeasured]) == sorted(type(real).model_fields)
    faults = [
        f"{name} = {value}" for name, value in profile.switches.items() if getattr(twin, name) != getattr(real, name)
    ]
    faults += [f"no {name}" for name in wanted if name in profile.unmeasured and name not in UNOBSERVABLE[bench.kind]]
    return faults + [bench.findings.obstacle] * bool(bench.findings.obstacle)


@pytest.mark.parametrize("kind", KINDS)
def test_each_switch_and_each_profile_is_recovered_over_sockets(kind, tmp_path):
    cases = cases_of(kind)
    benches = [bench_for(kind, switches) for switches in cases]
    paced = [bench for bench, switches in zip(benches, cases, strict=True) if switches.get("delivery") == "split"]
    on_sockets([bench for bench in benches if not any(bench is each for each in paced)])
    if paced:
        on_sockets(paced, pause=0.003)
    faults = {
        str(switches): faults_of(bench, switches, tmp_path) for bench, switches in zip(benches, cases, strict=True)
    }
    assert {case: found for case, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    ("kind", "elsewhere"),
    [
        ("zkteco", {"time_last", "empty_log"}),
        ("hikvision", {"ntp_noise"}),
        ("dahua", {"row_cap"}),
        ("push_terminal", set()),
        ("zkteco_adms", set()),
    ],
)
def test_the_defaults_are_recovered_too(kind, elsewhere, tmp_path):
    bench = bench_for(kind, {}).run()
    assert faults_of(bench, FIRMWARE[kind].model_fields.keys() - elsewhere, tmp_path) == []
    assert bench.result.exit_code == 0


@pytest.mark.parametrize(
    ("bench", "switch", "value"),
    [
        (Bench("zkteco", {"firmware": {"record_size": 8}}), "time_last", False),
        (Bench("zkteco", {"history": []}), "empty_log", "table"),
        (Bench("hikvision", {"clock": {"mode": "ntp"}}, idle=700), "ntp_noise", False),
        (Bench("dahua", {"older": {"punches": 1100}}), "row_cap", 1024),
        (Bench("dahua", {"firmware": {"epoch": "wall_clock", "real_utc": True}}), "epoch", "wall_clock"),
        (Bench("hikvision", {"firmware": {"ghost_hour": True}}), "ghost_hour", True),
    ],
)
def test_switches_that_show_only_in_some_states(bench, switch, value):
    assert bench.run().findings.switches[switch] == value


@pytest.mark.parametrize("kind", KINDS)
def test_a_default_probe_measures_nothing_wrongly_and_has_a_reason_for_each_gap(kind, tmp_path):
    for switches in cases_of(kind):
        bench = bench_for(kind, switches)
        bench.options, bench.idle = {}, 0
        unmeasured = set(profile_of(bench.run().findings).unmeasured)
        assert faults_of(bench, (), tmp_path) == [], switches
        if switches.get("handshake") != "encrypted":
            assert unmeasured <= {*UNOBSERVABLE[kind], *CONDITIONS[kind]}, switches
    assert {*UNOBSERVABLE[kind], *CONDITIONS[kind]} <= FIRMWARE[kind].model_fields.keys()
