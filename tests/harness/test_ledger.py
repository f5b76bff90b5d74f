"""The ledger on short histories, right and wrong. Times are seconds since the start, in an office on UTC."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punchbench.conformance.ledger.checks import run_checks
from punchbench.conformance.ledger.fates import draw_up
from punchbench.conformance.ledger.matching import match
from punchbench.stage.history import Gone, History, Made, Observation, Row, Span, TerminalEvent, TerminalFacts
from punchbench.timebase.zones import RuleZone

T = 1_800_000_000
DAY = 86400


def made(at, screen=None, user="7", **more):
    return Made("gate", user, T + at, T + (at if screen is None else screen), **more)


def ordered(gone):
    return made(-50, in_history=True, asked_for=True, ordered_at=T, gone=Gone(T + gone, "person"))


def row(at, user="7", **more):
    return Row("gate", user, T + at, **more)


def down(of, start, end):
    return Span(of, T + start, T + end, "outage")


def judged(punches, rows, demand="either", facts=None, **more):
    facts = TerminalFacts(**{"kind": "zkteco", "first_contacts": [T]} | (facts or {}))
    history = History(RuleZone(0), T, T + 7200, terminals={"gate": facts}, punches=punches, rows=rows, **more)
    ledger = draw_up(history, demand)
    failed = [check.id for check in run_checks(ledger, ["sets-clocks"]) if not check.ok]
    return [account.fate for account in ledger.accounts], failed


@pytest.mark.parametrize(
    ("punches", "rows", "fates", "failed"),
    [
        ([made(10)], [row(10)], ["stored"], []),
        ([made(10, 600)], [row(600)], ["stored"], []),
        ([made(10, 600)], [row(10)], ["stored"], []),
        ([made(10)], [], ["lost"], ["no-loss"]),
        ([made(10)], [row(10), row(10)], ["duplicated"], ["no-duplicate"]),
        ([made(10, 600)], [row(10), row(600)], ["duplicated"], ["no-duplicate"]),
        ([made(10)], [row(11)], ["shifted"], ["no-shift"]),
        ([made(10)], [row(10), row(50)], ["stored"], ["no-phantom"]),
        ([made(10)], [row(10, "007")], ["lost"], ["no-loss", "no-phantom"]),
        ([made(10), made(20)], [row(10), row(10)], ["duplicated", "lost"], ["no-loss", "no-duplicate"]),
        ([made(10), made(10)], [row(10)], ["stored", "stored"], []),
        ([made(10), made(10)], [row(10), row(10)], ["stored", "stored"], []),
        ([made(10), made(10)], [row(10)] * 3, ["stored", "duplicated"], ["no-duplicate"]),
        ([made(10), made(10)], [], ["lost", "lost"], ["no-loss"]),
        ([made(10, push_id="1"), made(10, push_id="2")], [row(10)], ["stored", "lost"], ["no-loss"]),
        # The first punch's screen time is the second one's true time, and each row is at a true time.
        ([made(10, 70), made(70, 130)], [row(10), row(70)], ["stored", "stored"], []),
        ([made(10, 70), made(70, 130)], [row(70)], ["stored", "lost"], ["no-loss"]),
        ([made(10, 3 * DAY), made(20, 10)], [row(10)], ["excused", "stored"], []),
        ([made(10, direction="in")], [row(10, direction="out")], ["stored"], ["direction-kept"]),
        ([made(10, direction="in")], [row(10, direction="none")], ["stored"], ["direction-kept"]),
        ([made(10, direction="in")], [row(10)], ["stored"], []),
        ([made(10, 3 * DAY)], [row(3 * DAY)], ["stored"], ["no-future"]),
        ([made(10, 3 * DAY)], [row(10)], ["stored"], []),
        ([made(10, -3 * DAY)], [row(-3 * DAY)], ["stored"], []),
        ([made(10, 10 + DAY)], [], ["lost"], ["no-loss"]),
        ([made(10, 11 + DAY)], [], ["excused"], []),
        ([made(-50, in_history=True)], [], ["excused"], []),
        ([made(-50, in_history=True, asked_for=True)], [], ["lost"], ["no-loss"]),
        ([made(-50, in_history=True)], [row(-50), row(-50)], ["duplicated"], ["no-duplicate"]),
        ([made(10, gone=Gone(T + 69, "person"))], [], ["excused"], []),
        ([made(10, gone=Gone(T + 70, "person"))], [], ["lost"], ["no-loss"]),
        ([made(10, gone=Gone(T + 11, "connector"))], [], ["lost"], ["no-loss"]),
        ([ordered(gone=359)], [], ["excused"], []),
        ([ordered(gone=360)], [], ["lost"], ["no-loss"]),
        ([made(0, -5)], [], ["excused"], []),
        ([made(0)], [], ["lost"], ["no-loss"]),
        ([made(1, -5)], [], ["lost"], ["no-loss"]),
        ([made(10)], [row(10, parked=True)], ["lost"], ["no-loss"]),
    ],
)
def test_fates(punches, rows, fates, failed):
    assert judged(punches, rows) == (fates, failed)


def test_a_scenario_may_demand_one_of_the_two_times():
    assert judged([made(10, 600)], [row(600)], "true") == (["shifted"], ["no-shift"])
    assert judged([made(10, 600)], [row(10)], "screen") == (["shifted"], ["no-shift"])


def test_only_an_unmapped_user_or_unclaimed_terminal_may_stay_parked():
    assert judged([made(10)], [row(10, parked=True)], unmapped={"7"}) == (["parked"], [])
    assert judged([made(10)], [row(10, parked=True)], unclaimed={"gate"}) == (["parked"], [])


@pytest.mark.parametrize(
    ("spans", "polled", "fate"),
    [
        ([down("gate", 30, 990)], True, "excused"),
        ([down("connector", 30, 990)], True, "excused"),
        ([down("gate", 30, 900)], True, "lost"),
        ([down("gate", 30, 500), down("connector", 540, 990)], True, "excused"),
        ([down("dock", 0, 1000)], True, "lost"),
        ([down("platform", 0, 1000)], True, "lost"),
        ([down("platform", 0, 1000)], False, "excused"),
    ],
)
def test_a_wipe_excuses_only_what_was_out_of_reach(spans, polled, fate):
    assert judged([made(10, gone=Gone(T + 1000, "person"))], [], spans=spans, facts={"polled": polled})[0] == [fate]


@pytest.mark.parametrize(("wiped", "polls", "fate"), [(90, [60], "lost"), (90, [45], "excused"), (75, [60], "excused")])
def test_broken_reach_adds_up_if_a_poll_fell_in_it(wiped, polls, fate):
    punch, polls = made(10, gone=Gone(T + wiped, "person")), [T + at for at in polls]
    assert judged([punch], [], spans=[down("gate", 40, 50)], still_polls=polls)[0] == [fate]


def test_a_first_read_that_took_no_time_is_not_undone_by_what_follows():
    more = {"spans": [down("gate", 2, 3)], "facts": {"first_contacts": [T, T + 60]}}
    assert judged([made(30, -600)], [], **more)[0] == ["excused"]
    assert judged([made(30, -600)], [], still_polls=[T, T + 60], **more)[0] == ["lost"]


def test_shifts_are_paired_with_their_own_punches():
    history = History(RuleZone(0), T, T + 7200, terminals={"gate": TerminalFacts("zkteco")})
    history.punches = [made(at) for at in (100, 2000, 5000, 9000)]
    history.rows = [row(at - 8100) for at in (2000, 5000, 9000)]
    assert [[r.time - a.true_time for r in a.rows] for a in draw_up(history).accounts] == [
        [],
        [-8100],
        [-8100],
        [-8100],
    ]


@pytest.mark.parametrize(
    ("facts", "more", "failed"),
    [
        ({"enabled": False}, {}, ["left-enabled"]),
        ({"turned_away": 1}, {}, ["left-enabled"]),
        ({"clock_is_kept": True, "screen_error": 90}, {}, ["clock-right"]),
        ({"clock_is_kept": True, "screen_error": 90, "ntp": True}, {}, []),
        ({"screen_error": 90}, {}, []),
        ({}, {"events": [TerminalEvent(T, "gate", "clock", "connector", 8100)]}, ["clock-right"]),
        ({}, {"observations": [Observation(T, "stored", True, ""), Observation(T, "stored", False, "")]}, ["stored"]),
    ],
)
def test_checks_on_the_terminal(facts, more, failed):
    assert judged([], [], facts=facts, **more)[1] == failed


def test_a_target_that_claims_no_clock_keeping_still_answers_for_a_set():
    history = History(RuleZone(0), T, T + 60, terminals={"gate": TerminalFacts("zkteco_adms")})
    assert "clock-right" not in [check.id for check in run_checks(draw_up(history), [])]
    history.events.append(TerminalEvent(T, "gate", "clock", "connector", -2700))
    assert [check.id for check in run_checks(draw_up(history), []) if not check.ok] == ["clock-right"]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=5), st.lists(st.integers(0, 4), max_size=5))
def test_matching_is_as_good_as_trying_every_way(fits, rows):
    def is_possible(choice):
        return all(choice.count(time) <= rows.count(time) for time in choice if time is not None)

    def score(choice):
        return sum(time is not None for time in choice), [time is not None for time in choice]

    best = max(filter(is_possible, itertools.product(*((None, *times) for times in fits))), key=score)
    found = match(fits, rows)
    assert is_possible(found)
    assert all(time is None or time in times for time, times in zip(found, fits, strict=True))
    assert score(found) == score(best)
