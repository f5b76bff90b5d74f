import json

import pytest
from click.testing import CliRunner

from punchbench.frontends.cli.shadow_command import command
from support import scenario_text


def shadow(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def rules_of(*arguments):
    return {rule["rule"]: rule for rule in json.loads(shadow(*arguments, "--json").output)["rules"]}


def test_the_synthetic_data_shows_why_each_candidate_was_rejected():
    rules = rules_of()
    chosen = rules["late-checkout"]
    assert all(rule["lost"] == rule["doubled"] == 0 for rule in rules.values())
    assert chosen["wrong"] == min(rule["wrong"] for rule in rules.values())
    assert rules["continuation"]["over_16_h"] > chosen["over_16_h"]
    broken = {change["employee"][:-3] for change in rules["rest-gap"]["changes"] if change["verdict"] == "broken"}
    assert {"night-unrostered", "night-on-day-roster"} <= broken


def test_a_scenario_gives_each_changed_day_before_and_after():
    changes = rules_of("checkout-after-midnight", "--rule", "late-checkout")["late-checkout"]["changes"]
    assert [(change["date"], len(change["before"]), len(change["after"])) for change in changes] == [
        ("2026-10-29", 1, 2),
        ("2026-10-30", 3, 2),
    ]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (None, 2, "no such file"),
        (b"SQLite format 3\0 and then nonsense" * 50, 2, "cannot open the platform database"),
        (scenario_text("terminals: {gate: {kind: zkteco}}").encode(), 3, "holds no punch"),
    ],
    ids=["missing", "corrupt", "empty"],
)
def test_a_source_that_cannot_be_used_is_named(tmp_path, content, status, cause):
    if content:
        (tmp_path / "source.db").write_bytes(content)
    result = shadow(tmp_path / "source.db")
    assert (result.exit_code, cause in result.output) == (status, True), result.output
