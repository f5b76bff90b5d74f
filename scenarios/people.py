"""Employees, as a scenario describes them."""

from ..wire.hours import Hours
from .fields import UserId


class EmployeeSpec(Hours):
    """An employee on the platform, who punches under their own code unless told otherwise."""

    mapped: list[UserId] = []
    """User ids that are mapped to this employee."""
    punches_as: list[UserId] = []
    """User ids of this employee that are not mapped, so that the platform must go by the end of the code."""
