"""A ZKTeco terminal that pushes over HTTP."""

from .simulator import AdmsSimulator

__all__ = ["AdmsSimulator"]
