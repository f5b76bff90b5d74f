"""Bare clients and servers that record what a fault really does to the bytes."""

import asyncio

from punchbench.network.sockets import run_on_sockets
from punchbench.scenarios.steps import Happening
from punchbench.stage.player import play
from punchbench.stage.stage import Stage
from punchbench.stage.worlds import SocketWorld
from punchbench.wire.zkteco.packets import Code, Deframer, decode_packet, encode_packet, frame
from support import on_stage, script_of
from support.peer import Peer


def on_sockets(body, test):
    """Like `on_stage`, in the stepped world: real sockets, and scenario time stands still."""
    script = script_of(body)

    async def main():
        failures = []
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: failures.append(context))
        stage = Stage(script, SocketWorld(script.start))
        try:
            await stage.open_terminals()
            await stage.platform.start()
            await test(stage)
        finally:
            await stage.close()
        assert not failures

    run_on_sockets(main())


WORLDS = {"virtual": on_stage, "sockets": on_sockets}


async def step(stage, **happening):
    for cue in stage.script.cues_for(0, Happening.model_validate(happening)):
        await play(stage, cue)


async def arm(stage, do, of="gate", **details):
    await step(stage, fault={"of": of, "do": do, **details})


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)


async def dial(stage, of="gate"):
    peer = Peer()
    address = stage.platform.config.listen if of == "platform" else stage.stations[of].address
    await stage.world.network.dial(peer, address)
    return peer


class ZkPeer(Peer):
    @classmethod
    async def connect(cls, stage):
        peer, station = cls(), stage.stations["gate"]
        peer.is_udp, peer.number = station.unit.firmware.transports == "udp", 0
        await (stage.world.network.dial_udp if peer.is_udp else stage.world.network.dial)(peer, station.address)
        await peer.ask(Code.CONNECT)
        peer.reads.clear()
        return peer

    def request(self, code, data=b""):
        self.number += 1
        packet = encode_packet(code, 0, self.number, data)
        return packet if self.is_udp else frame(packet)

    def send(self, code, data=b""):
        (self.transport.sendto if self.is_udp else self.transport.write)(self.request(code, data))

    @property
    def packets(self):
        return list(map(decode_packet, self.reads if self.is_udp else Deframer().feed(self.received)))

    async def answer(self):
        """The packet that ends the answer to the last request."""

        def endings():
            mine = (packet for packet in self.packets if packet.reply == self.number)
            return [packet for packet in mine if packet.code not in (Code.ANNOUNCE, Code.DATA)]

        await until(endings)
        return endings()[0]

    async def ask(self, code, data=b""):
        self.send(code, data)
        return await self.answer()
