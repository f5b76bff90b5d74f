"""What each kind's listener is given, and must do."""

from abc import ABC, abstractmethod

from ...network.interface import Address
from ...timebase.moments import MINUTE
from ..context import Context
from .forwarder import Forwarder

SLOW_LIMIT = 2 * MINUTE  # of wire time, for a new connection to speak and for a message to arrive whole


class PushListener(ABC):
    def __init__(self, context: Context, forwarder: Forwarder) -> None:
        self.context = context
        self.forwarder = forwarder

    @abstractmethod
    async def start(self, address: Address) -> Address:
        """Returns where it listens."""

    @abstractmethod
    async def stop(self) -> None:
        """Drops every connection, and acknowledges nothing more."""
