"""One end of a connection, which records what it is sent."""

import asyncio


class Peer(asyncio.Protocol, asyncio.DatagramProtocol):
    def __init__(self):
        self.reads = []
        self.ending = None  # "closed" or "reset"
        self.ended = asyncio.Event()

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.reads.append(bytes(data))

    def datagram_received(self, data, addr):
        self.reads.append(data)

    def connection_lost(self, exc):
        self.ending = "reset" if isinstance(exc, ConnectionResetError) else "closed"
        self.ended.set()

    @property
    def received(self):
        return b"".join(self.reads)
