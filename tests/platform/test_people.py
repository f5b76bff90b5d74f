import pytest

from punchbench.scenarios.steps import Happening
from punchbench.scenarios.yaml_file import InvalidFile
from punchbench.stage.player import play
from support import on_stage, result_of, script_of

GATE = "terminals: {gate: {kind: push_terminal}}\n"


def fates(body):
    return [punch.fate for punch in result_of(GATE + body).punches]


def test_only_the_scenario_can_allow_a_punch_to_stay_parked():
    punch = "steps: [{at: 1m, punch: {user: 042}}]\n"
    assert fates(punch + "unmapped: [042]") == ["parked"]
    assert fates(punch + "employees: {A-42: {punches_as: [042]}}") == ["stored"]
    assert fates(punch + "employees: {A-42: {punches_as: [042]}, B-42: {}}") == ["lost"]


def test_an_employee_keeps_their_roster_on_a_terminal_that_drops_leading_zeros():
    result = result_of(GATE + "employees: {007: {night_shift: true}}\nsteps: [{at: 1m, punch: {user: 007}}]")
    assert [(day.user, day.date) for day in result.days] == [("007", "2026-10-28")]


def test_a_user_who_first_appears_while_serving_is_an_employee():
    async def test(stage):
        for cue in stage.script.cues_for(0, Happening(punch={"user": "555"})):
            await play(stage, cue)
        return stage.platform.service.directory.owner(stage.script.units["gate"].serial, "555")

    assert on_stage(GATE, test) == "555"


def test_a_user_cannot_be_two_people():
    with pytest.raises(InvalidFile, match=r"test.yaml:6: unmapped: the user '7' is already the employee 'A'"):
        script_of(GATE + "employees: {A: {mapped: [7]}}\nunmapped: [007]")


@pytest.mark.parametrize(
    "measure", ["parked: 1", "photos: 1", "audited: 1", "set_aside: 1", "days: []", "health: [records-aside]"]
)
def test_each_measure_can_fail(measure):
    result = result_of(GATE + f"steps: [{{at: 1m, punch: {{user: 7}}}}, {{at: 5m, expect: {{{measure}}}}}]")
    assert [check.id for check in result.checks if not check.ok] == [measure.partition(":")[0].replace("_", "-")]
