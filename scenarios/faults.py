"""Faults on the wire and crashes, as a scenario describes them."""

from typing import Literal

from pydantic import Field

from ..timebase.fields import Delay
from ..wire.settings import Settings


class Crash(Settings):
    """A daemon dies without any clean-up, at a chosen point, and is started again."""

    of: Literal["connector", "platform"]
    when: Literal["before_commit", "after_commit"] = "after_commit"
    nth: int = Field(1, ge=1)
    """Which commit to its database, counting from this step."""
    down_for: Delay = 0
