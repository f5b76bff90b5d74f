"""`results.json`. It holds nothing that differs between two virtual runs of one scenario."""

from typing import Any

from pydantic_core import to_json

from .model import RunResult, ScenarioResult

FORMAT = 1


def _encodable(value: Any) -> Any:
    """A target's output and a file's name can hold half of a surrogate pair, which UTF-8 cannot."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {key: _encodable(each) for key, each in value.items()}
    return list(map(_encodable, value)) if isinstance(value, list) else value


def _scenario(result: ScenarioResult) -> dict[str, Any]:
    keys = ("name", "verdict", "title", "reason", "known_failure", "kinds", "tags", "rules", "notes", "replay")
    told = {key: getattr(result, key) for key in keys} | {
        "checks": [{"id": c.id, "ok": c.ok, "detail": c.detail, "level": c.level} for c in result.checks],
        "diagnoses": [{"id": each.id, "text": each.text} for each in result.diagnoses],
    }
    return {**_encodable(told), "punches": result.punches, "days": result.days}


def results_json(run: RunResult) -> bytes:
    told = {key: getattr(run, key) for key in ("target", "reverted", "firmware", "complaints")}
    document = {"format": FORMAT, **_encodable(told), "scenarios": list(map(_scenario, run.scenarios))}
    return to_json(document, indent=1) + b"\n"
