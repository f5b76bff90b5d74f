"""What running the connector and the platform as daemons has in common."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from ...network.sockets import run_on_sockets
from .common import CouldNotTell, stop_signal

Stop = Callable[[], Awaitable[None]]


def run_daemon(start: Callable[[], Awaitable[Stop]]) -> None:
    """Runs until a signal. A bug in a background task ends the process, so that it never looks well while idle."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    failures = []

    async def main() -> None:
        stopped = stop_signal()

        def fail(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            loop.default_exception_handler(context)
            if not isinstance(context.get("exception"), OSError | None):
                failures.append(context)
                stopped.set()

        asyncio.get_running_loop().set_exception_handler(fail)
        stop = await start()
        await stopped.wait()
        await stop()

    run_on_sockets(main())
    if failures:
        raise CouldNotTell("stopped after an internal error")
