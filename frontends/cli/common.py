"""What the subcommands share."""

import asyncio
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ...runtime.database import UnusableDatabase
from ...scenarios.yaml_file import InvalidFile

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class BadInput(click.ClickException):
    exit_code = 2


class CouldNotTell(click.ClickException):
    exit_code = 3


@contextmanager
def user_errors() -> Iterator[None]:
    """Ends the command with a message if a file is not valid. Also a decorator."""
    try:
        yield
    except (InvalidFile, UnusableDatabase) as error:
        raise BadInput(str(error)) from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def check_outputs(paths: Iterable[Path]) -> None:
    """Before the work, so that its result is not lost for want of a place."""
    from ...reports.files import check_writable

    for path in paths:
        with writing(path):
            check_writable(path)


def fix_names(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """A click callback for lists of fixes, given with commas or repeated."""
    from ...conformance.fixes import expand

    names = [name.strip() for each in given for name in each.split(",") if name.strip()]
    try:
        expand(names)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return names


class ProgressLine:
    """On a terminal, a line that is rewritten. In a log, a new line now and then."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._is_terminal = sys.stderr.isatty()
        self._gap = 0.2 if self._is_terminal else 5
        self._shown_at = time.monotonic()

    def __call__(self, share: float) -> None:
        if time.monotonic() - self._shown_at >= self._gap:
            self._shown_at = time.monotonic()
            text = f"{self.label}: {share:.0%}"
            click.echo(f"\r\033[K{text}" if self._is_terminal else text, err=True, nl=not self._is_terminal)

    def clear(self) -> None:
        if self._is_terminal:
            click.echo("\r\033[K", err=True, nl=False)


def stop_signal() -> asyncio.Event:
    """An event that Ctrl-C or SIGTERM sets. Call it before saying that anything is ready."""
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()

    def stop(*_: Any) -> None:
        loop.call_soon_threadsafe(stopped.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return stopped
