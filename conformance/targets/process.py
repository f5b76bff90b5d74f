"""One life of an outside process."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from . import warden

TAIL_SIZE = 16 << 10
LINE_LIMIT = 16 << 20
_STDIN, _STDOUT = 0, 1

LineReader = Callable[[bytes], None]


class Tail:
    """The end of a stream, across the lives of a program."""

    def __init__(self) -> None:
        self._data = b""

    def add(self, data: bytes) -> None:
        self._data = (self._data + data)[-TAIL_SIZE:]

    def __str__(self) -> str:
        return self._data.decode(errors="replace")


class Stream:
    """Keeps the end of an output, and hands its lines to a reader. An endless line is handed over in pieces."""

    def __init__(self, tail: Tail, reader: LineReader | None = None) -> None:
        self._tail = tail
        self._reader = reader
        self._partial = bytearray()

    def add(self, data: bytes) -> None:
        self._tail.add(data)
        if self._reader:
            *ends, rest = data.split(b"\n")
            for end in ends:
                self._partial += end
                self.flush()
            self._partial += rest
            if len(self._partial) > LINE_LIMIT:
                self.flush()

    def flush(self) -> None:
        line = bytes(self._partial).strip()
        self._partial.clear()
        if line and self._reader:
            self._reader(line)


class Process(asyncio.SubprocessProtocol):
    def __init__(self, stdout: Stream, stderr: Stream) -> None:
        self._stdout, self._stderr = stdout, stderr
        self._lifeline: int | None = None
        self._own_errors = Tail()
        self.ended: asyncio.Future[int] = asyncio.get_running_loop().create_future()  # its exit code

    async def start(self, command: Sequence[str], folder: Path, env: Mapping[str, str], *, stdin: bool = False) -> None:
        loop = asyncio.get_running_loop()
        options: dict[str, Any] = {"cwd": folder, "env": env, "stdin": subprocess.PIPE if stdin else subprocess.DEVNULL}
        if sys.platform == "win32":
            await loop.subprocess_exec(lambda: self, *command, **options)
            return
        far_end, self._lifeline = os.pipe()
        watched = [sys.executable, "-IS", warden.__file__, str(far_end), *command]
        starting = loop.subprocess_exec(lambda: self, *watched, pass_fds=[far_end], start_new_session=True, **options)
        try:
            await asyncio.shield(starting)  # cancelled half-way, asyncio would kill the warden and not the command
        except BaseException:
            self._cut_lifeline()
            raise
        finally:
            loop.call_soon(os.close, far_end)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        (self._stdout if fd == _STDOUT else self._stderr).add(data)
        if fd != _STDOUT:
            self._own_errors.add(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stdout.flush()
        self._stderr.flush()
        self._cut_lifeline()
        self._transport.close()
        self.ended.set_result(self._transport.get_returncode() or 0)

    def _cut_lifeline(self) -> None:
        lifeline, self._lifeline = self._lifeline, None
        if lifeline is not None:
            os.close(lifeline)

    @property
    def family(self) -> list[int]:
        """The ids of the command and all that it has started, on Linux."""
        return warden.descendants(self._transport.get_pid()) if hasattr(self, "_transport") else []

    @property
    def how_it_ended(self) -> str:
        last_words = str(self._own_errors).strip().rpartition("\n")[2][:300]
        return f"exited with {self.ended.result()}" + f" ({last_words})" * bool(last_words)

    def write_line(self, text: str) -> None:
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(_STDIN))
        if not pipe.is_closing():
            pipe.write(text.encode() + b"\n")

    async def ends_within(self, seconds: float) -> bool:
        await asyncio.wait([self.ended], timeout=seconds)
        return self.ended.done()

    async def end(self, grace: float = 0) -> None:
        """Asks it to stop, and kills it and all that it started after `grace` seconds."""
        if self.ended.done() or not hasattr(self, "_transport"):
            return
        try:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._transport.get_pid())], capture_output=True)
            elif grace and self._lifeline is not None:
                with suppress(BrokenPipeError):
                    os.write(self._lifeline, b"!")
                await self.ends_within(grace)
        finally:
            self._cut_lifeline()
        if not await self.ends_within(5):
            self._transport.close()  # something that we cannot kill holds its output open
