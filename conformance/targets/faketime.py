"""Gives an unmodified program the scenario's clock through libfaketime, and checks that it took hold."""

import mmap
import os
import shutil
import subprocess
import sys
import time
from functools import lru_cache
from pathlib import Path

from ...timebase.moments import Instant
from . import timed_waits
from .warden import PRELOAD

_KEEPER = """
import os, sys, time
print(os.environ["LD_PRELOAD"], os.environ["FAKETIME_SHARED"], sep="\\n", flush=True)
for _ in sys.stdin:
    print(time.time(), flush=True)
"""
_READINGS = 20
_GO_MARK = b"\xff Go buildinf:"
_LOADER_MARK = b"/ld-"  # the dynamic loader's path comes right after the ELF headers


class ClockEscaped(Exception):
    """libfaketime does not govern the program's clock. The text says why."""


def obstacle(program: str | None) -> str | None:
    """Why libfaketime cannot work on a program, as far as can be told without running it."""
    if sys.platform != "linux":
        return "libfaketime is used only on Linux"
    if not shutil.which("faketime"):
        return "faketime is not installed"
    return _bypass(os.path.realpath(program)) if program else None


@lru_cache(maxsize=64)
def _bypass(path: str) -> str | None:
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content[:4] != b"\x7fELF":
                return None
            if _LOADER_MARK not in content[:8192]:
                return f"{Path(path).name} is statically linked, so libfaketime cannot reach it"
            if content.find(_GO_MARK) >= 0:
                return f"{Path(path).name} is a Go program, which reads the clock past libfaketime"
    except (OSError, ValueError):
        pass  # the running program is checked too
    return None


class Faketime:
    """A small process of ours stays under libfaketime for the whole scenario.

    A sped-up clock counts from the moment that the library is first loaded, and every process which joins this one
    shares that moment. So we know their clock to a few milliseconds, however slowly they start. It also owns the
    library's shared memory, which a killed program would leave behind.
    """

    def __init__(self, speed: float, folder: Path) -> None:
        self._speed = speed
        self._preloads = []
        if library := timed_waits.library(speed):
            self._preloads.append(str(path := folder / "timed-waits.so"))
            path.write_bytes(library)
        self._setting = b""
        self._keeper = subprocess.Popen(
            ["faketime", "-m", "-f", f"+0 x{speed:g}", sys.executable, "-IS", "-c", _KEEPER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        try:
            self._preloads.append(self._read())
            self._shared = self._read()
            _, self._real, self._faked = min(self._compare() for _ in range(_READINGS))
        except (OSError, ValueError):
            self.close()
            raise ClockEscaped("faketime is installed but does not run") from None

    def _read(self) -> str:
        assert self._keeper.stdout
        return os.fsdecode(self._keeper.stdout.readline().strip())

    def _compare(self) -> tuple[float, float, float]:
        assert self._keeper.stdin
        asked = time.monotonic()
        self._keeper.stdin.write(b"\n")
        faked, answered = float(self._read()), time.monotonic()
        return answered - asked, (asked + answered) / 2, faked

    def _offset_to(self, now: Instant) -> str:
        offset = float(now) - self._faked - (time.monotonic() - self._real) * self._speed
        return f"{offset:+.3f}" + f" x{self._speed:g}" * (self._speed != 1)

    def variables(self, now: Instant, file: Path | None = None) -> dict[str, str]:
        """The environment for a clock that reads `now` at this moment. With a file, `move` can change it later."""
        # Faked file times would outdate compiled caches, and take a lock that a killed program never gives back.
        common = {PRELOAD: ":".join(self._preloads), "FAKETIME_SHARED": self._shared, "NO_FAKE_STAT": "1"}
        if file:
            self.move(now, file)
            return common | {"FAKETIME_TIMESTAMP_FILE": str(file), "FAKETIME_NO_CACHE": "1"}
        offset = self._offset_to(now)
        self._setting = f"FAKETIME={offset}".encode()
        return common | {"FAKETIME": offset}

    def move(self, now: Instant, file: Path) -> None:
        draft = file.with_suffix(".new")
        draft.write_text(self._offset_to(now))
        draft.replace(file)

    def governs(self, family: list[int]) -> bool:
        """Looks at a program while it is on the network. False if it has gone already; raises ClockEscaped."""
        seen = False
        for pid in family:
            try:
                seen |= self._governs_one(Path(f"/proc/{pid}"))
            except OSError:
                continue  # it has just ended
        return seen

    def _governs_one(self, process: Path) -> bool:
        program = os.readlink(process / "exe")
        if reason := _bypass(program):
            raise ClockEscaped(reason)
        # One without a socket may be starting, with no library loaded yet.
        if not any(os.readlink(file).startswith("socket:") for file in (process / "fd").iterdir()):
            return False
        maps, variables = (process / "maps").read_bytes(), (process / "environ").read_bytes().split(b"\0")
        if not maps:
            return False
        is_readable = any(each.startswith(b"LD_PRELOAD=") for each in variables)  # a process title overwrites it
        if b"libfaketime" not in maps or (is_readable and self._setting not in variables):
            raise ClockEscaped(f"{Path(program).name} runs without libfaketime or its settings")
        return True

    def close(self) -> None:
        self._keeper.communicate()
