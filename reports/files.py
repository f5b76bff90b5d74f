"""Writes a run's reports into a folder."""

import tempfile
from pathlib import Path

from .junit import junit_xml
from .model import RunResult
from .results_json import results_json

_NAMES = ("report.html", "junit.xml", "results.json")


def check_writable(path: Path) -> None:
    """Makes the file's folder, and raises the OSError that writing the file would, without changing it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent):
        pass


def report_paths(folder: Path) -> list[Path]:
    return [folder / name for name in _NAMES]


def write_reports(run: RunResult, folder: Path) -> list[Path]:
    from .page import report_html  # Jinja is slow to import, and most runs write no reports

    folder.mkdir(parents=True, exist_ok=True)
    paths = report_paths(folder)
    for path, form in zip(paths, (report_html, junit_xml, results_json), strict=True):
        path.write_bytes(form(run))
    return paths
