"""Writes a run's reports into a folder."""

import tempfile
from pathlib import Path

from .model import RunResult
from .results_json import results_json

_FORMS = {"results.json": results_json}


def check_writable(path: Path) -> None:
    """Makes the file's folder, and raises the OSError that writing the file would, without changing it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent)).close()


def report_paths(folder: Path) -> list[Path]:
    return [folder / name for name in _FORMS]


def write_reports(run: RunResult, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, form in _FORMS.items():
        (folder / name).write_bytes(form(run))
    return report_paths(folder)
