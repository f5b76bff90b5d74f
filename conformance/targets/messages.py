"""The JSON lines that pass between Punchbench and a stepped program."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ...wire.punches import Direction


class _Message(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, coerce_numbers_to_str=True, defer_build=True)


class Poll(_Message):
    """To the program: read the terminals now. Scenario time stands still until it answers `done`."""

    type: Literal["poll"]
    format: Literal[1]
    """The version of these messages."""
    now: str
    """The PC's clock, in RFC 3339, with the PC's offset."""
    elapsed: float
    """Seconds since the scenario began: a monotonic clock, which a step of the PC's clock does not move."""


class Punch(_Message):
    """From the program, with `delivers: stdout` in any mode: a punch that it delivers."""

    terminal: str | None = None
    """Its name, serial or address. It may be left out when there is only one."""
    user: str
    """The id as the terminal sent it."""
    time: str
    """The office's wall time, like `2026-10-29 11:30:00`. A time with an offset is converted to it."""
    direction: Direction | None = None
    """If it is left out, directions are not checked."""
    push_id: str | None = None
    """A push terminal's own id for the record, which keeps two punches of one user and second apart."""


class Done(_Message):
    """From the program: this poll is over."""

    type: Literal["done"]
    error: str | None = None
    """What went wrong. It is noted in the report, and is no failure by itself."""
