"""Nonces and lockout, for the terminals that use Digest authentication."""

import hashlib
from dataclasses import dataclass

from ..timebase.clock import Clock

_REMEMBERED = 256


class Nonces:
    """The challenges that a terminal has issued, with how often each was used. They are the same on every run."""

    __slots__ = ("_issued", "_seed", "_uses")

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._issued = 0
        self._uses: dict[str, int] = {}

    def issue(self, *, decimal: bool = False) -> str:
        self._issued += 1
        nonce = hashlib.sha256(f"{self._seed}:{self._issued}".encode()).hexdigest()[:48]
        nonce = str(int(nonce, 16) % 2**31) if decimal else nonce
        if len(self._uses) >= _REMEMBERED:
            del self._uses[next(iter(self._uses))]
        self._uses[nonce] = 0
        return nonce

    def use(self, nonce: str) -> int | None:
        """Counts a use and returns which one it is, from 1; None for a nonce that is unknown or forgotten."""
        if nonce not in self._uses:
            return None
        self._uses[nonce] = uses = self._uses.pop(nonce) + 1  # to the end, so that the idle ones are forgotten
        return uses

    def forget(self) -> None:
        self._uses.clear()


@dataclass(slots=True)
class Lockout:
    """The failed logins of one account or address."""

    time: Clock
    allowed: int
    seconds: float
    _failures: int = 0
    _until: float | None = None

    def seconds_left(self) -> float:
        if self._until is not None and self._until <= self.time.monotonic():
            self.succeed()
        return 0 if self._until is None else self._until - self.time.monotonic()

    def tries_left(self) -> int:
        return max(0, self.allowed - self._failures)

    def fail(self) -> None:
        """A failure while locked starts the lock afresh."""
        self._failures += 1
        if self._failures >= self.allowed:
            self._until = self.time.monotonic() + self.seconds

    def succeed(self) -> None:
        self._failures, self._until = 0, None
