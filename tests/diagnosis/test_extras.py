import pytest

from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.conformance.verdict import judge
from punchbench.scenarios.loader import select
from support import script_of


@pytest.mark.parametrize(
    ("scenario", "fix", "id"),
    [
        ("acknowledgement-lost", "dedupe-resend", "resent-after-lost-answer"),
        ("push-repeat-after-acknowledgement", "dedupe-resend", "repeated-by-terminal"),
        ("hikvision-two-paths", "dedupe-across-paths", "pushed-and-polled"),
        ("punches-before-a-set", "never-rewrite", "stored-at-both-times"),
        ("dahua-door-noise", "punches-only", "door-noise"),
    ],
)
def test_a_reverted_fix_is_diagnosed(scenario, fix, id):
    result = run_script(select([scenario])[0], ReferenceTarget([fix]))
    assert [diagnosis.id for diagnosis in result.diagnoses] == [id]


@pytest.mark.parametrize(
    ("step", "spoil", "ids"),
    [
        ("restart: connector", lambda row: [row, row._replace(received=None)], ["repeated-after-restart"]),
        ("enrol: {user: 8}", lambda row: [row] * 9, ["stored-at-every-read"]),
        ("enrol: {user: 8}", lambda row: [row] * 2, []),
        ("enrol: {user: 8}", lambda row: [row._replace(user="7")], ["id-changed"]),
        ("enrol: {user: 8}", lambda row: [row, row._replace(user="\x01@")], ["garbled-ids"]),
        ("noise: {kind: garbled, user: 8}", lambda row: [row, row._replace(user="8")], ["impossible-date-stored"]),
        ("enrol: {user: 8}", lambda row: [row, row._replace(time=row.time + 5)], []),
    ],
)
def test_a_cause_is_named_only_where_the_history_shows_it(step, spoil, ids):
    script = script_of(f"""
        duration: 10m
        terminals: {{gate: {{kind: zkteco}}}}
        steps: [{{at: 2m, punch: {{user: 007}}}}, {{at: 5m, {step}}}]
    """)
    target = ReferenceTarget(())
    history = target.play(script, None)
    history.rows = spoil(*history.rows)
    result = judge(script, target, history)
    assert (result.verdict, [diagnosis.id for diagnosis in result.diagnoses]) == ("failed", ids)
