"""Servers for the terminals that push. Each kind's is imported only if it is needed."""

from importlib import import_module

from ...network.interface import Address
from ..config import PushKind
from ..context import Context, log
from .base import PushListener
from .forwarder import Forwarder

_KINDS: dict[PushKind, tuple[str, str]] = {
    "push_terminal": ("push_terminal", "PushTerminalListener"),
    "zkteco_adms": ("adms", "AdmsListener"),
    "hikvision": ("hikvision", "HikvisionListener"),
}


class Listeners:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._forwarder = context.parts(Forwarder)(context)
        self._running: list[PushListener] = []

    def _addresses(self, kind: PushKind) -> list[Address]:
        config = self._context.config
        if kind in config.listen:
            return [config.listen[kind]]
        return sorted({each.push_to for each in config.terminals if each.kind == kind and each.push_to})

    async def start(self) -> dict[PushKind, Address]:
        listening: dict[PushKind, Address] = {}
        for kind in _KINDS:
            for address in self._addresses(kind):
                listening[kind] = await self._listen(kind, address)
                log.info("listening for %s on %s", kind, listening[kind])
        return listening

    async def _listen(self, kind: PushKind, address: Address) -> Address:
        module, name = _KINDS[kind]
        standard: type[PushListener] = getattr(import_module(f".{module}", __package__), name)
        self._running.append(self._context.parts(standard)(self._context, self._forwarder))
        try:
            return await self._running[-1].start(address)
        except OSError as error:
            await self.stop()
            raise OSError(f"cannot listen for {kind} on {address}: {error.strerror or error}") from None

    async def stop(self) -> None:
        while self._running:
            await self._running.pop().stop()
        await self._forwarder.stop()
