import pytest

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.scenarios.loader import load_scripts
from support import cli


def test_the_reference_survives_a_quick_seeded_run(tmp_path):
    ran = cli("explore", "--seed", 1, "--count", 120, "--out", tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert ran.stdout.startswith("Seed: 1\n120 scenarios")


@pytest.mark.parametrize(
    ("fix", "without"),
    [
        ("clock-went-back", ["record-mark"]),
        ("count-is-not-proof", []),
        ("screen-is-truth", ["screen-or-instant"]),
        ("ack-after-accept", []),
        ("dedupe-with-time", []),
    ],
)
def test_a_revert_is_rediscovered_and_shrunk(tmp_path, fix, without):
    ran = cli("explore", "--revert", ",".join([fix, *without]), "--seed", 1, "--count", 3000, "--out", tmp_path)
    assert ran.returncode == 1, ran.stdout + ran.stderr
    [script] = load_scripts(tmp_path / "found-1.yaml")
    assert len(script.scenario.steps) <= 6
    assert run_script(script, ReferenceTarget([fix, *without])).verdict == "failed"
    assert run_script(script, ReferenceTarget(without)).verdict == "passed"
