import asyncio
import socket

import pytest

from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.conformance.verdict import judge
from punchbench.network.sockets import run_on_sockets
from punchbench.stage.worlds import SocketWorld, run_virtual
from support import result_of, script_of


def test_timers_due_together_fire_in_order_after_the_cues():
    async def main(world):
        fired = []
        for name in "abc":
            world.call_later(0.1 + 0.2, lambda name=name: fired.append(name))
        world.cue(0.3, lambda: fired.append("cue"))
        await world.sleep(300 * 86400)
        return fired, world.now()

    assert run_virtual(0, main) == (["cue", "a", "b", "c"], 300 * 86400)


@pytest.mark.parametrize(
    "work", [lambda loop: loop.run_in_executor(None, print), lambda loop: loop.getaddrinfo("localhost", socket.AF_INET)]
)
def test_the_virtual_world_refuses_what_would_take_real_time(work):
    async def main(world):
        await work(asyncio.get_running_loop())

    with pytest.raises(RuntimeError, match="virtual timeouts"):
        run_virtual(0, main)


def test_a_deadline_within_the_next_microsecond_is_not_met_early():
    async def main(world):
        loop = asyncio.get_running_loop()
        met = loop.create_future()
        loop.call_at(4e-7, lambda: met.set_result(loop.time()))
        return await met

    assert run_virtual(0, main) >= 4e-7


def test_a_failing_background_task_ends_a_virtual_run():
    async def fail():
        raise KeyError("a bug")

    async def main(world):
        world.hold(fail())
        await world.sleep(60)

    with pytest.raises(KeyError, match="a bug"):
        run_virtual(0, main)


def test_stepped_time_stands_still_while_work_is_held():
    async def main():
        world, seen = SocketWorld(0), []

        async def poll():
            await asyncio.sleep(0.02)
            seen.append(world.now())

        for at in (60, 120):
            world.call_later(at, lambda: world.hold(poll()))
        await world.reach(120)
        return seen, world.now()

    assert run_on_sockets(main()) == ([60], 120)


def test_the_live_world_agrees_with_the_virtual_one():
    body = """
        duration: 2m
        settle: 1m
        connector: {poll: 10s}
        terminals: {gate: {kind: zkteco}}
        steps:
          - {at: 5s, outage: {of: platform, for: 40s}}
          - {at: 30s, punch: {user: 1, count: 3, users: 3, every: 20s}}
          - {at: 60s, restart: connector}
    """
    script, target = script_of(body), ReferenceTarget()

    async def main():
        world = SocketWorld(script.start)
        world.set_speed(40)
        return await target.play_in(world, script)

    live, virtual = judge(script, target, run_on_sockets(main())), result_of(body)
    assert live.verdict == virtual.verdict == "passed"
    assert live.fates == virtual.fates == {"stored": 3}
