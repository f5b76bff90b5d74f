"""An event loop that never waits: when nothing is ready, it jumps to the next timer."""

import asyncio
import contextvars
import itertools
from collections import deque
from collections.abc import Callable, Coroutine
from heapq import heappop, heappush
from typing import Any, NoReturn, TypeVar

Result = TypeVar("Result")
_TICKS = 1_000_000  # time is counted in whole microseconds, so equal deadlines compare equal


class _Call:
    __slots__ = ("args", "callback", "context")

    def __init__(self, callback: Any, args: tuple[Any, ...], context: contextvars.Context | None) -> None:
        self.callback = callback
        self.args = args
        self.context = context

    def cancel(self) -> None:
        self.callback = self.context = None
        self.args = ()

    def cancelled(self) -> bool:
        return self.callback is None


class VirtualLoop(asyncio.AbstractEventLoop):
    """Timers that are due together fire in the order that they were set, each after all that the last one caused."""

    def __init__(self) -> None:
        self._tick = 0
        self._seconds = 0.0
        self._ready: deque[_Call] = deque()
        self._timers: list[tuple[int, int, _Call]] = []
        self._order = itertools.count()
        self._failure: BaseException | None = None
        self._closed = False

    def time(self) -> float:
        return self._seconds

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        call = _Call(callback, args, context)
        self._ready.append(call)
        return call

    def call_at(self, when: float, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        call = _Call(callback, args, context)
        # A deadline that lies ahead must move time on, or a caller that finds itself early would ask again for ever.
        tick = max(round(when * _TICKS), self._tick + (when > self._seconds))
        heappush(self._timers, (tick, next(self._order), call))
        return call

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        call = _Call(callback, args, context)
        heappush(self._timers, (self._tick + round(delay * _TICKS), next(self._order), call))
        return call

    def call_first_at(self, when: float, callback: Callable[[], object]) -> None:
        """Fires before every ordinary timer that is due at the same time."""
        heappush(self._timers, (round(when * _TICKS), next(self._order) - 2**62, _Call(callback, (), None)))

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)

    def create_task(self, coro: Any, **options: Any) -> asyncio.Task[Any]:
        return asyncio.Task(coro, loop=self, **options)

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if "exception" in context and not self._closed:
            self._failure = self._failure or context["exception"] or RuntimeError(context["message"])

    def run(self, main: Coroutine[Any, Any, Result]) -> Result:
        """Runs `main` to its end. An error in any callback or background task ends the run too."""
        asyncio._set_running_loop(self)
        task: asyncio.Task[Result] = self.create_task(main)
        try:
            self._run_until(task)
            return task.result()
        finally:
            self._wind_up()

    def _run_until(self, task: asyncio.Future[Any]) -> None:
        ready, timers = self._ready, self._timers
        while True:
            while ready:
                call = ready.popleft()
                if call.context is not None:
                    call.context.run(call.callback, *call.args)
                elif call.callback is not None:
                    call.callback(*call.args)
            if failure := self._failure:
                self._failure = None
                raise failure
            if task.done():
                return
            while timers and timers[0][2].callback is None:
                heappop(timers)
            if not timers:
                raise RuntimeError("every task is waiting, and no timer is set")
            tick, _, call = heappop(timers)
            if tick > self._tick:
                self._tick, self._seconds = tick, tick / _TICKS
            ready.append(call)

    def _wind_up(self) -> None:
        try:
            if leftovers := asyncio.all_tasks(self):
                for task in leftovers:
                    task.cancel()
                self._run_until(asyncio.gather(*leftovers, return_exceptions=True))
        finally:
            self._closed = True
            self._timers.clear()
            asyncio._set_running_loop(None)

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return not self._closed

    def is_closed(self) -> bool:
        return self._closed

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> NoReturn:  # type: ignore[override]
        raise RuntimeError("a thread would run into virtual timeouts")

    async def getaddrinfo(self, *args: Any, **options: Any) -> NoReturn:
        raise RuntimeError("a name lookup would run into virtual timeouts")
