"""Servers for the terminals that push."""

from ...network.interface import Address
from ..config import PushKind
from ..context import Context


class Listeners:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def start(self) -> dict[PushKind, Address]:
        if self._context.config.listen:
            raise OSError("this connector has no listeners")
        return {}

    async def stop(self) -> None:
        pass
