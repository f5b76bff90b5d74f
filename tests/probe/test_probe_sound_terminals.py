"""A sound firmware fails no MUST, whatever state its terminal is in and whatever goes on around it."""

import pytest

from punchbench.network.interface import parse_address
from punchbench.network.line import Line
from support.probe import EVERYTHING, KINDS, Bench

POLLED = KINDS[:3]
FEW_NONCES = {"hikvision": {"nonce_uses": 2}}  # only to be quick


def history(*times):
    return [{"user": str(101 + index % 2), "time": time} for index, time in enumerate(times)]


STATES = {
    "utc": {"clock": {"zone": "UTC", "mode": "ntp"}},
    "west": {"clock": {"zone": "America/St_Johns"}},
    "southern winter": {"clock": {"zone": "Australia/Lord_Howe"}},
    "two seasons": {"clock": {"zone": "Europe/Berlin"}, "history": history("2026-03-28 09:00", "2026-03-30 09:00")},
    "a year ahead": {"clock": {"skew": "1y"}, "history": history("2027-07-01 09:00", "2026-07-02 09:00")},
    "dead battery": {"history": history("2026-07-01 09:00", "2000-01-01 00:05", "2026-07-02 09:00")},
    "one second": {"history": history("2026-07-01 09:00", *["2026-07-02 09:00"] * 8)},
    "long": {"older": {"punches": 3000}, "first_number": 70_000},
    "full": {"older": {"punches": 300}, "capacity": 150},
}


@pytest.mark.parametrize("options", [{}, EVERYTHING], ids=["default", "everything"])
@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("kind", POLLED)
def test_in_any_state_it_passes_and_is_measured_rightly(kind, state, options):
    bench = Bench(kind, STATES[state] | {"firmware": FEW_NONCES.get(kind, {})}, options).run()
    result, real = bench.result.scenarios[0], bench.simulator.firmware
    assert [(check.id, check.detail) for check in result.checks if check.level == "MUST" and not check.ok] == []
    assert result.verdict == "passed", result.reason
    assert real.model_validate(real.model_dump() | bench.findings.switches).model_dump() == real.model_dump()


@pytest.mark.parametrize("kind", POLLED)
@pytest.mark.parametrize("capacity", [{}, {"capacity": 43}])
@pytest.mark.parametrize("moment", [3, 8, 14, 20, 30])
def test_a_punch_during_the_probe_is_not_blamed_on_the_firmware(kind, capacity, moment):
    async def main(bench):
        frame, count = bench.findings.frame, iter(range(10_000))

        def frame_and_punch(text, inbound):
            frame(text, inbound=inbound)
            if next(count) == moment:
                bench.punch()

        bench.findings.frame = frame_and_punch
        await bench.probe()

    bench = Bench(kind, {"older": {"punches": 40}, "firmware": FEW_NONCES.get(kind, {})} | capacity).run(main)
    assert bench.result.exit_code == 0, bench.result.scenarios[0].reason or bench.outcomes(False)


@pytest.mark.parametrize(("kind", "taken_for"), [("dahua", "zkteco"), ("zkteco", "hikvision")])
def test_a_terminal_of_another_kind_gets_no_verdict(kind, taken_for):
    bench = Bench(kind, {}, {"kind": taken_for, "password": "1"}).run()
    assert (bench.result.exit_code, bench.outcomes(False)) == (3, set())


def test_a_stray_caller_is_not_taken_for_the_terminal():
    async def call(address):
        line = Line()
        await bench.world.network.dial(line, address)
        line.write(b"GET / HTTP/1.1\r\n\r\n\0")

    def hear(text):
        if text.startswith("Listening"):
            bench.world.hold(call(parse_address(text.split()[2].removesuffix("."))))
        bench.hear(text)

    bench = Bench("push_terminal", {}, {"allow_writes": True, "say": hear})
    assert bench.run().result.exit_code == 0
    assert "does not speak XML" in bench.findings.notes[0]
