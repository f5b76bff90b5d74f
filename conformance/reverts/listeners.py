"""Reverts of the rules about when a terminal that pushes is answered."""

from collections.abc import Sequence

from ...connector.listeners.forwarder import Forwarder
from ...connector.listeners.push_terminal import PushTerminalListener
from ...wire import platform_api as api
from . import reverts


@reverts("ack-after-accept")
class AcknowledgesOnReceipt(Forwarder):
    async def deliver(self, records: Sequence[api.TimeLog]) -> bool:
        self.submit(records)
        return True


@reverts("keepalive-at-once")
class ForwardsAKeepaliveFirst(PushTerminalListener):
    async def take_keepalive(self, serial: str) -> bool:
        return await self.forwarder.deliver([api.TimeLog(terminal=serial, event="keepalive")])
