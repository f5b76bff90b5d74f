"""Background tasks whose failures are never silent."""

import asyncio
from collections.abc import Coroutine
from typing import Any


class Tasks:
    """Holds running tasks. One that raises is handed to the loop's exception handler at once."""

    __slots__ = ("_running",)

    def __init__(self) -> None:
        self._running: dict[asyncio.Task[Any], None] = {}  # ordered, so that they stop in the same order every run

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.get_running_loop().create_task(work)
        self._running[task] = None
        task.add_done_callback(self._ended)
        return task

    def _ended(self, task: asyncio.Task[Any]) -> None:
        del self._running[task]
        if not task.cancelled() and (error := task.exception()):
            task.get_loop().call_exception_handler({"message": "a background task failed", "exception": error})

    def __bool__(self) -> bool:
        return bool(self._running)

    async def join(self) -> None:
        while self._running:
            await asyncio.wait(list(self._running))

    async def stop(self) -> None:
        for task in self._running:
            task.cancel()
        await self.join()
