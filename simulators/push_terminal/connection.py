"""The terminal's connection to its server."""

import asyncio
import random
from itertools import pairwise

from ...network.interface import Address, Network
from ...network.line import Line
from ...wire.push_terminal import messages
from ...wire.push_terminal.firmware import PushTerminalFirmware
from ...wire.push_terminal.frames import END_TAG
from ..terminal import Terminal
from .outbox import Letter

SPLIT_TIME = 0.004  # of wire time, for the three writes of a split frame


class Connection:
    """Dials when it has something to send and no open line."""

    __slots__ = ("_firmware", "_line", "_network", "_server", "_terminal")

    def __init__(self, terminal: Terminal, firmware: PushTerminalFirmware, network: Network, server: Address) -> None:
        self._terminal = terminal
        self._firmware = firmware
        self._network = network
        self._server = server
        self._line: Line | None = None

    async def open(self) -> Line:
        if self._line is None or self._line.transport.is_closing():
            line = Line()
            await self._network.dial(line, self._server)
            self._line = line
            self._terminal.witness.contacted()
        return self._line

    def hang_up(self) -> None:
        line, self._line = self._line, None
        if line:
            line.transport.close()

    async def send(self, letters: list[Letter]) -> None:
        line, firmware, serial = await self.open(), self._firmware, self._terminal.serial
        data = b"".join(
            messages.encode_message(firmware, serial, each.event, each.trans_id, each.fields) for each in letters
        )
        if firmware.delivery == "split":
            cuts = sorted(random.Random(data).sample(range(1, len(data)), 2))
            for start, end in pairwise((0, *cuts)):
                line.write(data[start:end])
                await asyncio.sleep(SPLIT_TIME / 2)
            data = data[cuts[-1] :]
        line.write(data)
        if punches := sum(letter.record is not None for letter in letters):
            self._terminal.witness.transferred(punches)

    async def acknowledgement(self, letter: Letter) -> None:
        """Waits for it, passing over any other reply. Raises OSError if the line ends first."""
        assert self._line
        reader, end = self._line.reader, b"\0" if self._firmware.reply == "strict" else END_TAG
        try:
            while not messages.acknowledges(await reader.readuntil(end), letter.event, letter.trans_id):
                pass
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            raise ConnectionError("the server did not acknowledge") from None
