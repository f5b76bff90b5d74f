"""`results.json`. It holds nothing that differs between two virtual runs of one scenario."""

from typing import Any

from pydantic_core import to_json

from .model import RunResult, ScenarioResult

FORMAT = 1


def _scenario(result: ScenarioResult) -> dict[str, Any]:
    keys = ("name", "verdict", "title", "reason", "kinds", "checks", "diagnoses", "punches", "days", "notes", "replay")
    return {key: getattr(result, key) for key in keys}


def results_json(run: RunResult) -> bytes:
    scenarios = list(map(_scenario, run.scenarios))
    document = {"format": FORMAT, "target": run.target, "reverted": run.reverted, "scenarios": scenarios}
    return to_json(document, indent=1) + b"\n"
