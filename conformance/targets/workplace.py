"""The fresh folder, files and environment that a program gets for one scenario."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from ...timebase.moments import DAY, Instant
from ...timebase.zones import RuleZone, Zone, format_offset, parse_zone, zone_names
from .process import TAIL_SIZE
from .target_file import TargetFile
from .templates import escape_for, fill, fill_command

PREFIX = "punchbench-target-"
FILE_LIMIT = 20_000
SIZE_LIMIT = 1 << 30
_LOG_LIMIT = 20
_LINKED = ("node_modules", "vendor", ".venv", "venv")  # large, and not written to
_LEFT_OUT = (".git", ".hg", "__pycache__")


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in list(entries):
            if entry.name not in _LEFT_OUT and not entry.name.startswith(PREFIX):
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name not in _LINKED:
                    yield from _entries(Path(entry.path))


def check_size(folder: Path) -> None:
    size = 0
    for count, entry in enumerate(_entries(folder)):
        size += entry.stat(follow_symlinks=False).st_size
        if count >= FILE_LIMIT or size > SIZE_LIMIT:
            raise ValueError(
                f"{folder} is copied for each scenario, and is over the limit of {FILE_LIMIT:,} files or"
                f" {SIZE_LIMIT >> 30} GiB; put the target file into a smaller folder"
            )


def _copy(source: Path, copy: Path) -> None:
    copy.mkdir()
    for entry in _entries(source):
        path = copy / Path(entry.path).relative_to(source)
        if entry.is_dir() and (entry.name in _LINKED or entry.is_symlink()):
            path.symlink_to(entry.path, target_is_directory=True)
        elif entry.is_dir():
            path.mkdir()
        elif entry.is_file():
            shutil.copy(entry.path, path)


@cache
def _name_of(offset: int) -> str | None:
    """A zone that has kept this offset all year round since 2020."""
    moments = [Instant(seconds) for seconds in range(1_577_836_800, 2_200_000_000, 120 * DAY)]
    names = sorted(zone_names(), key=lambda name: not name.startswith("Etc/GMT"))
    return next((name for name in names if all(parse_zone(name).offset_at(at) == offset for at in moments)), None)


def tz_variable(zone: Zone) -> str:
    if not isinstance(zone, RuleZone):
        return str(zone)
    if not zone.summer and (name := _name_of(zone.standard)):
        return name  # Node takes any other form for UTC

    def named(offset: int) -> str:
        return f"<{format_offset(offset).replace(':', '')}>{format_offset(-offset)}"

    summer = zone.summer
    return named(zone.standard) + (
        f"{named(zone.standard + summer.amount)},{summer.start},{summer.end}" if summer else ""
    )


def find_program(name: str, folder: Path, path: str | None = None) -> str | None:
    return shutil.which(folder / name) if os.path.dirname(name) else shutil.which(name, path=path or search_path())


def search_path() -> str:
    return os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])


class Workplace:
    def __init__(self, file: TargetFile, source: Path, root: Path) -> None:
        self._file = file
        self.root = root
        self.folder, self.state, self.site = root / "program", root / "state", root / "site.json"
        self.values: dict[str, Any] = {}
        self.env: dict[str, str] = {}
        _copy(source, self.folder)
        self.state.mkdir()

    def furnish(self, site: dict[str, Any], pc_zone: Zone, more: dict[str, Any]) -> None:
        """Writes the site file and fills the templates. Raises ValueError."""
        self.site.write_text(json.dumps(site, indent=2))
        paths = {"site": self.site, "state": self.state, "folder": self.folder, "python": sys.executable}
        self.values = site | more | {"terminal": site["terminals"][0]} | {k: str(v) for k, v in paths.items()}
        for name in self._file.templates:
            text, name = (self.folder / name).read_text("utf-8-sig"), name.removesuffix(".jinja")
            (self.folder / name).write_text(fill(text, self.values, escape_for(name)), "utf-8")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("FAKETIME")} | {
            "PATH": search_path(),
            "PWD": str(self.folder),
            "PUNCHBENCH_SITE": str(self.site),
            "PUNCHBENCH_STATE": str(self.state),
            "PYTHONUNBUFFERED": "1",
            "TZ": tz_variable(pc_zone),
            "TZDIR": str(resources.files("tzdata") / "zoneinfo"),  # the host may have no zone files, or older ones
        }
        hosts = {"localhost", "127.0.0.1", *(each["host"] for each in site["terminals"] if "host" in each)}
        for name in ("no_proxy", "NO_PROXY"):
            self.env[name] = ",".join(filter(None, [self.env.get(name), *sorted(hosts)]))
        self.env |= {name: fill(value, self.values) for name, value in self._file.env.items()}

    def command(self, words: Sequence[str]) -> list[str]:
        """Raises ValueError if there is no such program."""
        name, *arguments = fill_command(words, self.values)
        program = find_program(name, self.folder, self.env["PATH"])
        if program is None:
            raise ValueError(f"{name!r} was not found, or is not executable")
        return [program, *arguments]

    def logs(self) -> dict[str, str]:
        found = {
            str(path.relative_to(base)): path
            for base in (self.folder, self.state)
            for pattern in self._file.logs
            for path in sorted(base.glob(pattern))
            if path.is_file()
        }
        return {name: _end_of(path) for name, path in list(found.items())[:_LOG_LIMIT]}


def _end_of(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - TAIL_SIZE))
        return file.read().decode(errors="replace")
