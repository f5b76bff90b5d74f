"""The kinds of problem that the platform's health view tells apart."""

from typing import Literal

Problem = Literal["connector-stopped", "terminal-offline", "unclaimed-terminal", "unmapped-user", "records-aside"]
