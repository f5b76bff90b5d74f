"""Reverts of the rules about when a terminal that pushes is answered."""

import asyncio
from collections.abc import Sequence

from ...connector.listeners.forwarder import Forwarder
from ...connector.listeners.push_terminal import Call, PushTerminalListener
from ...wire import platform_api as api
from ...wire.push_terminal.messages import Message
from . import reverts


@reverts("ack-after-accept")
class AcknowledgesOnReceipt(Forwarder):
    def deliver(self, records: Sequence[api.TimeLog]) -> asyncio.Future[bool]:
        super().deliver(records)
        accepted = asyncio.get_running_loop().create_future()
        accepted.set_result(True)
        return accepted


@reverts("keepalive-at-once")
class ForwardsAKeepaliveFirst(PushTerminalListener):
    def take_keepalive(self, call: Call, message: Message) -> None:
        call.acknowledge_if(self.forwarder.deliver([api.TimeLog(terminal=message.serial, event="keepalive")]), message)
