"""Picks, from all that a run recorded, the part that explains a failure."""

from bisect import bisect_left
from datetime import timedelta

from ..timebase.moments import parse_wall, to_datetime
from .model import FAILING_FATES, PunchResult, ScenarioResult, WireFrame

_FRAMES_BEFORE, _FRAMES_AFTER = 6, 30


def failed_punches(result: ScenarioResult) -> list[PunchResult]:
    return sorted((punch for punch in result.punches if punch.fate in FAILING_FATES), key=lambda punch: punch.at)


def frames_around_failure(result: ScenarioResult) -> tuple[list[WireFrame], list[WireFrame]]:
    """The frames just before the first failure, and those from it on. Other terminals' traffic is left out."""
    moment = result.first_failure or 0
    links = {punch.terminal for punch in failed_punches(result)[:1] if punch.at <= moment}
    frames = [frame for frame in result.wire if not links or frame.link in (*links, "platform")]
    split = bisect_left(frames, moment, key=lambda frame: frame.at)
    return frames[max(0, split - _FRAMES_BEFORE) : split], frames[split : split + _FRAMES_AFTER]


def route(frame: WireFrame) -> str:
    return f"{'to' if frame.inbound else 'from'} {frame.link}"


def moment_text(result: ScenarioResult, at: float) -> str:
    """Counted from the start's wall time, so it does not follow a change of summer time."""
    if not result.start:
        return f"{at:.3f} s"
    return f"{to_datetime(parse_wall(result.start)) + timedelta(seconds=at):%Y-%m-%d %H:%M:%S}"


def wire_text(result: ScenarioResult, frames: list[WireFrame]) -> str:
    return "\n".join(f"[{moment_text(result, frame.at)}] {route(frame)}\n{frame.text.rstrip()}\n" for frame in frames)
