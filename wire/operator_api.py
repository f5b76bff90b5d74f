"""What an operator sends to the platform. Unlike a connector's messages, these may hold no unknown key."""

from pydantic import Field

from ..timebase.fields import WallField
from .hours import Hours
from .platform_api import Name
from .punches import Direction
from .settings import Settings

LIST_LIMIT = 100_000


class Employee(Hours):
    """Someone whose punches become attendance."""

    code: Name


class Employees(Settings):
    employees: list[Employee] = Field(max_length=LIST_LIMIT)


class Mapping(Settings):
    """Says which employee a terminal's user is."""

    user: Name
    employee: Name
    """The employee's code."""
    terminal: Name | None = None
    """A serial number. Without one, the mapping holds on every terminal that has none of its own."""


class Mappings(Settings):
    mappings: list[Mapping] = Field(max_length=LIST_LIMIT)


class Claims(Settings):
    terminals: list[Name] = Field(max_length=LIST_LIMIT)


class Event(Settings):
    """A punch from somewhere other than a terminal."""

    employee: Name
    """The employee's code."""
    time: WallField | None = None
    """Office wall time; by default, now."""
    direction: Direction = "none"
    source: Name = "Phone"
