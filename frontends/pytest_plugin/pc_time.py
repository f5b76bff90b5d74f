"""Makes this process's clock show the scenario's PC clock, through freezegun."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta, tzinfo
from typing import Any
from unittest import mock

from freezegun import api, freeze_time

from ...timebase.moments import Instant, to_datetime, wall_at
from ...timebase.zones import format_offset


def _now(cls: Any, tz: tzinfo | None = None) -> Any:
    """freezegun's own `now` adds the local offset to an aware time too, which would make it a wrong instant."""
    return cls.fromtimestamp((api.get_current_time() - cls(1970, 1, 1)).total_seconds(), tz)


@contextmanager
def _local_offset(offset: int) -> Iterator[None]:
    """For `time.localtime` and `astimezone()`. Windows has no way to change a running process's zone."""
    reread = getattr(time, "tzset", lambda: None)
    try:
        with mock.patch.dict(os.environ, TZ=f"LOC{format_offset(-offset)}"):
            reread()
            yield
    finally:
        reread()


@contextmanager
def frozen_at(instant: Instant, offset: int) -> Iterator[None]:
    utc = to_datetime(wall_at(instant, 0))
    freezer = freeze_time(utc, timedelta(seconds=offset), ignore=["punchbench."], real_asyncio=True)
    with _local_offset(offset), mock.patch.object(api.FakeDatetime, "now", classmethod(_now)), freezer:
        yield
