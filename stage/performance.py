"""Plays a script from its first step to the end of the settling time."""

from collections.abc import Callable

from ..scenarios.model import Scenario
from .history import History
from .player import play
from .stage import Stage

Progress = Callable[[float], None]
_SAMPLES = 120
_SAMPLE_GAP = 120  # seconds, at the least
_FIRST_READ = 10  # seconds that a connector which has just come up gets before the next step


def settling_time(scenario: Scenario, poll: float) -> float:
    return max(scenario.settle, 2 * poll + 1)


async def play_steps(stage: Stage, first: int = 0) -> float:
    """Steps keep their spacing, so a connector that is slow to start puts the later ones off. Returns by how much."""
    world, cues = stage.world, stage.script.cues[first:]
    is_slow = bool(stage.connector and stage.connector.takes_time)
    delay = max(0, world.monotonic() + _FIRST_READ - cues[0].at) if is_slow and cues else 0
    for cue in cues:
        await world.reach(cue.at + delay)
        began = world.monotonic()
        await play(stage, cue)
        if is_slow and (taken := world.monotonic() - began) > 1:
            delay += taken
    return delay


async def play_opening(stage: Stage) -> int:
    """Plays what happens to the terminals and the platform at 0s, which comes before the first poll."""
    played = 0
    for cue in stage.script.cues:
        if cue.at > 0 or "connector" in (cue.value, getattr(cue.value, "of", None)):
            break
        await play(stage, cue)
        played += 1
    return played


def _keep_sampling(stage: Stage, progress: Progress | None) -> None:
    duration = stage.script.scenario.duration

    def tick() -> None:
        stage.sample()
        if progress:
            progress(min(1, stage.world.monotonic() / duration))
        stage.world.call_later(max(_SAMPLE_GAP, duration / _SAMPLES), tick)

    tick()


async def _let_faults_fire(stage: Stage, since: float) -> None:
    """Faults pile up between slow polls, and each may end a poll, so polls go on while they set any off."""
    while waiting := len(stage.unfired):
        since += stage.history.poll
        await stage.world.reach(since + 1)
        if len(stage.unfired) >= waiting:
            return


async def perform(stage: Stage, progress: Progress | None = None) -> History:
    """The terminals and the platform must be listening, and `stage.connector` set but not started."""
    world, scenario, history = stage.world, stage.script.scenario, stage.history
    assert stage.connector
    played = await play_opening(stage)
    await stage.connector.start()
    _keep_sampling(stage, progress)
    duration = scenario.duration + await play_steps(stage, played)
    await world.reach(duration)

    await _let_faults_fire(stage, duration)
    stage.lift_faults()
    lifted = world.monotonic()
    drain_time = max(station.simulator.drain_time() for station in stage.stations.values())
    await world.reach(lifted + settling_time(scenario, history.poll))
    deadline = world.monotonic() + drain_time
    while world.monotonic() < deadline and any(station.simulator.queued() for station in stage.stations.values()):
        await world.reach(min(deadline, world.monotonic() + history.poll))
    grace = 2 * history.poll + 60  # for a clock that a change of the office's offset has only just made wrong
    if history.zone.offset_at(world.now() - grace) != history.zone.offset_at(world.now()):
        await world.reach(world.monotonic() + grace)
    stage.sample()
    await stage.write_up()
    history.frames = list(stage.wire_log.frames())
    return history
