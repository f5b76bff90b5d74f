"""Writes a run's reports into a folder."""

from pathlib import Path

from .model import RunResult
from .results_json import results_json


def write_reports(run: RunResult, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "results.json"
    path.write_bytes(results_json(run))
    return [path]
