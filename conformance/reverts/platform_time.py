"""Reverts of the rules about whose time the connector goes by."""

from collections import deque

from ...connector.platform_client import PlatformClient
from ...connector.platform_time import PlatformTime
from ...timebase.moments import Instant
from . import reverts


@reverts("platform-time")
class GoesByThePc(PlatformTime):
    def guess(self) -> Instant:
        return self.pc.now()


@reverts("median-of-five")
class BelievesTheLastAnswer(PlatformTime):
    def combine(self, samples: deque[float]) -> float:
        return samples[-1]


@reverts("monotonic-carry")
class CarriesOnThePcClock(PlatformTime):
    def carrier(self) -> float:
        return float(self.pc.now())


@reverts("retry-on-timestamp")
class GivesUpOnAWrongTime(PlatformClient):
    def retries_after_wrong_time(self) -> int:
        return 0


@reverts("no-retry-on-key")
class InsistsOnAWrongKey(PlatformClient):
    def retries_after_wrong_key(self) -> int:
        return 5
