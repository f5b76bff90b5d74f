"""What a link puts into each of its connections, to watch it, sever it and let faults at it."""

import asyncio
import socket
import struct
import sys
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..network.interface import StreamFactory
from .faults.conversation import Conversation, Ends

if TYPE_CHECKING:
    from .link import Link

_NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)  # makes closing a socket reset it
_UDP_CLIENTS_FOLLOWED = 64


class StreamTap(asyncio.Protocol, asyncio.Transport):
    """A protocol to the real transport, and a transport to the owner's protocol."""

    # An aiohttp client protocol is an empty queue and so false: `_inner` is compared with None.
    __slots__ = ("_accept", "_conversation", "_dialled", "_inner", "_link", "_outer", "was_attached")

    def __init__(self, link: "Link", accept: StreamFactory, dialled: bool = False) -> None:
        self._link = link
        self._accept = accept
        self._dialled = dialled
        self._inner: asyncio.Protocol | None = None
        self._conversation: Conversation | None = None
        self.was_attached = False

    def connection_made(self, transport: Any) -> None:
        link = self._link
        self._outer: asyncio.Transport = transport
        link.taps[self] = None
        if link.cuts:
            self.sever()
            return
        if link.faults:
            self.follow()
        self.was_attached = True
        self._inner = self._accept()
        self._inner.connection_made(self)

    def follow(self) -> None:
        """From now on the bytes pass the link's faults."""
        if self._conversation is None:
            ends = Ends(self._to_owner, self._to_peer, self._hang_up, self._dialled)
            self._conversation = Conversation(ends, lambda: self._link.faults)

    def _detach(self, error: Exception | None) -> None:
        inner, self._inner = self._inner, None
        if inner is not None:
            asyncio.get_running_loop().call_soon(inner.connection_lost, error)

    def sever(self) -> None:
        self._detach(ConnectionResetError("the link is down"))
        if not self._link.is_silent:
            self._outer.abort()

    def _hang_up(self, reset: bool) -> None:
        self._detach(ConnectionResetError("the connection was reset") if reset else None)
        if not reset or self._outer.is_closing():
            self._outer.close()
            return
        if real_socket := self._outer.get_extra_info("socket"):
            real_socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        self._outer.abort()

    def _to_owner(self, data: bytes) -> None:
        if self._inner is not None:
            self._inner.data_received(data)

    def _to_peer(self, data: bytes) -> None:
        if self._inner is not None and not self._outer.is_closing():
            self._link.capture(False, data)
            self._outer.write(data)

    def data_received(self, data: bytes) -> None:
        if (inner := self._inner) is not None:
            link = self._link
            if link.frames_wanted or link.log.keeps_all:
                link.capture(True, data)
            if conversation := self._conversation:
                conversation.from_peer(data)
                if not link.faults and conversation.is_idle:
                    self._conversation = None
            else:
                inner.data_received(data)

    def _pass_eof(self) -> bool | None:
        return None if self._inner is None else self._inner.eof_received()

    def eof_received(self) -> bool | None:
        if conversation := self._conversation:
            conversation.closed_by(conversation.inward, self._pass_eof)
            return None
        return self._pass_eof()

    def connection_lost(self, exc: Exception | None) -> None:
        if conversation := self._conversation:
            self._conversation = None
            conversation.closed_by(conversation.inward, partial(self.connection_lost, exc))
            return
        self._link.taps.pop(self, None)
        inner, self._inner = self._inner, None
        if inner is not None:
            inner.connection_lost(exc)

    def pause_writing(self) -> None:
        if self._inner is not None:
            self._inner.pause_writing()

    def resume_writing(self) -> None:
        if self._inner is not None:
            self._inner.resume_writing()

    def write(self, data: Any) -> None:
        if self._inner is not None and not self._outer.is_closing():
            if self._conversation:
                self._conversation.from_owner(bytes(data))
                return
            link = self._link
            if link.frames_wanted or link.log.keeps_all:
                link.capture(False, data)
            self._outer.write(data)

    def writelines(self, list_of_data: Iterable[Any]) -> None:
        self.write(b"".join(list_of_data))

    def close(self) -> None:
        conversation = self._conversation
        if self._inner is None:
            return
        if conversation is None:
            self._outer.close()
        elif self._dialled or not conversation.outward.is_dead:  # a stalled client must not learn that it is over
            conversation.closed_by(conversation.outward, self._outer.close)

    def abort(self) -> None:
        self._outer.abort()

    def is_closing(self) -> bool:
        return self._inner is None or self._outer.is_closing()

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._outer.get_extra_info(name, default)

    def get_write_buffer_size(self) -> int:
        return self._outer.get_write_buffer_size()

    def pause_reading(self) -> None:
        if not self.is_closing():
            self._outer.pause_reading()

    def resume_reading(self) -> None:
        if not self.is_closing():
            self._outer.resume_reading()


class DatagramTap(asyncio.DatagramProtocol, asyncio.DatagramTransport):
    __slots__ = ("_conversations", "_inner", "_link", "_outer")

    def __init__(self, link: "Link", inner: asyncio.DatagramProtocol) -> None:
        self._link = link
        self._inner = inner
        self._conversations: dict[object, Conversation] | None = None

    def connection_made(self, transport: Any) -> None:
        self._outer: asyncio.DatagramTransport = transport
        self._inner.connection_made(self)

    def _conversation_with(self, client: Any) -> Conversation | None:
        known = self._conversations = self._conversations or {}
        if self._link.faults and client not in known:
            if len(known) >= _UDP_CLIENTS_FOLLOWED:
                del known[next(iter(known))]
            ends = Ends(partial(self._to_owner, client), partial(self._to_peer, client))
            known[client] = Conversation(ends, lambda: self._link.faults)
        return known.get(client)

    def _to_owner(self, client: Any, data: bytes) -> None:
        if not self._link.cuts:
            self._inner.datagram_received(data, client)

    def _to_peer(self, client: Any, data: bytes) -> None:
        link = self._link
        if not link.cuts and not self._outer.is_closing():
            if link.frames_wanted or link.log.keeps_all:
                link.capture(False, data)
            self._outer.sendto(data, client)

    def datagram_received(self, data: bytes, addr: Any) -> None:
        link = self._link
        if link.cuts:
            return
        if link.frames_wanted or link.log.keeps_all:
            link.capture(True, data)
        if (link.faults or self._conversations) and (conversation := self._conversation_with(addr)):
            conversation.from_peer(data)
        else:
            self._inner.datagram_received(data, addr)

    def error_received(self, exc: Exception) -> None:
        self._inner.error_received(exc)

    def sendto(self, data: Any, addr: Any = None) -> None:
        if self._conversations and addr in self._conversations:
            self._conversations[addr].from_owner(bytes(data))
        else:
            self._to_peer(addr, data)

    def is_closing(self) -> bool:
        return self._outer.is_closing()

    def close(self) -> None:
        self._outer.close()
