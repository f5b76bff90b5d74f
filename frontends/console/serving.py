"""Serves a script on real sockets until it is told to stop."""

import asyncio
import gc
import os
import sys
import tempfile
import traceback
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from pydantic_core import to_json

from ...network.interface import Address
from ...scenarios.script import Script
from ...stage.stage import Stage
from . import greeting, ports
from .gate import Gate
from .punctual_world import PunctualWorld

_SWITCH_INTERVAL = 0.0005  # seconds that the importing thread may keep an answer waiting


@dataclass(frozen=True)
class Options:
    host: str
    console_port: int
    speed: float
    push_to: Address | None
    ready_file: Path | None
    follows_present: bool  # the script's start is only the second in which it was made
    prefers_usual_port: bool


def _write_privately(path: Path, content: bytes) -> None:
    """The file appears whole, and only its owner can read it."""
    descriptor, part = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        os.replace(part, path)
    finally:
        Path(part).unlink(missing_ok=True)


def _import_services() -> None:
    """aiohttp is slow to import, so this is left to a thread while the terminals already answer."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_INTERVAL)
    for module in ("...stage.platform_host", ".api"):
        import_module(module, __package__)
    sys.setswitchinterval(usual)


class Serving:
    def __init__(self, script: Script, options: Options) -> None:
        self._options = options
        self._world = PunctualWorld(script.start)
        self._stage = Stage(script, self._world, host=options.host)
        self._stage.wire_log.keeps_all = True
        self._errors: list[str] = []
        self._control: Address | None = None

    async def run(self, stopped: asyncio.Event) -> list[str]:
        """Returns the errors of our own that happened meanwhile."""
        asyncio.get_running_loop().set_exception_handler(self._show_error)
        async with AsyncExitStack() as closing:
            closing.push_async_callback(self._stage.close)
            await self._open_terminals()
            await asyncio.to_thread(_import_services)
            gate = await self._open_services(closing)
            await self._start_playing()
            self._announce(gate)
            await stopped.wait()
        return self._errors

    def _show_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Serving goes on, so that what was done can still be saved."""
        error = context.get("exception")
        text = f"{context['message']}: {error!r}" if error else context["message"]
        click.echo(f"Error: {text}", err=True)
        if not isinstance(error, OSError | None):
            self._errors.append(text)
            traceback.print_exception(error)

    async def _open_terminals(self) -> None:
        stage, options = self._stage, self._options
        await (ports.open_on_usual_port if options.prefers_usual_port else ports.open_terminals)(stage)
        if options.follows_present:
            self._world.follow_host()

    async def _start_playing(self) -> None:
        stage, options = self._stage, self._options
        await self._world.catch_up()  # what happens at 0s comes before anything is pushed
        stage.point_pushers(dict.fromkeys(stage.script.kinds, options.push_to) if options.push_to else {})
        self._world.set_speed(options.speed)

    async def _open_services(self, closing: AsyncExitStack) -> Gate:
        from ...network.http_server import HttpServer
        from .api import Api
        from .session import Session

        stage, address = self._stage, Address(self._options.host, self._options.console_port)
        with ports.listening("the platform", address._replace(port=0)):
            await stage.platform.start()
        assert stage.platform.config.token
        gate = Gate.on(address.host, stage.platform.config.token)
        server = HttpServer(Api(Session(stage, self._world, self._errors), gate, self._site).handle)
        closing.push_async_callback(server.close)
        with ports.listening("the console", address):
            self._control = await server.listen(self._world.network, address)
        return gate

    def _site(self) -> dict[str, Any]:
        assert self._control
        site, control = self._stage.site(), greeting.dialable(self._control)
        site["platform"]["url"] = f"http://{greeting.dialable(self._stage.platform.config.listen)}"
        for entry in site["terminals"]:
            if "host" in entry:
                entry["host"] = control.host
        return {"format": 1, "zone": site["zone"], "control": f"http://{control}"} | site

    def _announce(self, gate: Gate) -> None:
        site, ready_file = self._site(), self._options.ready_file
        click.echo(greeting.terminals_text(self._stage))
        click.echo(greeting.services_text(site, ready_file, gate.token))
        if ready_file:
            _write_privately(ready_file, to_json(site, indent=1) + b"\n")
        gc.freeze()  # all that exists now lasts to the end, and need never be searched for cycles
        gc.enable()
