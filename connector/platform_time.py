"""The platform's time, which is the only time that the connector trusts."""

from collections import deque
from statistics import median_low

from ..timebase.clock import Clock
from ..timebase.moments import Instant

_AGREEMENT = 30  # seconds


class PlatformTime:
    def __init__(self, pc: Clock) -> None:
        self.pc = pc
        self._samples: deque[float] = deque(maxlen=5)  # platform time minus the carrier
        self._estimate: float | None = None
        self._confirmed = False

    def carrier(self) -> float:
        """What carries an answer forward."""
        return self.pc.monotonic()

    def combine(self, samples: deque[float]) -> float:
        return median_low(samples)

    def observe(self, date: Instant, *, confirmed: bool) -> None:
        """A date is confirmed when the platform accepted a request that was signed at about that time."""
        self._samples.append(float(date) - self.carrier())
        self._estimate = self.combine(self._samples)
        self._confirmed = confirmed

    def forget(self) -> None:
        self._samples.clear()
        self._estimate, self._confirmed = None, False

    def guess(self) -> Instant:
        """Good enough to sign with: a wrong guess is refused, and the refusal gives the time."""
        return self.pc.now() if self._estimate is None else Instant(self.carrier() + self._estimate)

    def now(self) -> Instant | None:
        """Good enough to judge punches and set clocks by; None until the platform has confirmed it."""
        return self.guess() if self._confirmed else None

    def borne_out(self) -> Instant | None:
        """The time once two answers agree on it, for passing on to a terminal that follows whatever it is told."""
        agreeing = sum(abs(sample - (self._estimate or 0)) <= _AGREEMENT for sample in self._samples)
        return self.now() if agreeing >= 2 else None
