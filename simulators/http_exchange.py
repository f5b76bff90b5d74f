"""A terminal as an HTTP client: it writes its request byte for byte, and aiohttp reads the answer."""

import asyncio
from collections.abc import Callable

from aiohttp import ClientError, EofStream
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError

from ..network.http_client import Answer, HttpFailure
from ..network.interface import Address, Network

REPLY_TIMEOUT = 30  # of wire time
_ANSWER_LIMIT = 4 << 20


async def http_exchange(network: Network, server: Address, request: bytes, connected: Callable[[], object]) -> Answer:
    """One request on a connection of its own. Raises OSError unless a whole answer comes."""
    protocol = ResponseHandler(asyncio.get_running_loop())
    protocol.set_response_params(read_until_eof=True, auto_decompress=False)
    try:
        async with asyncio.timeout(REPLY_TIMEOUT):
            await network.dial(protocol, server)
            connected()
            if protocol.transport and not protocol.transport.is_closing():
                protocol.transport.write(request)
            head, payload = await protocol.read()
            body = bytearray()
            while chunk := await payload.readany():
                body += chunk
                if len(body) > _ANSWER_LIMIT:
                    raise HttpFailure("the answer is too long")
            return Answer(head.code, head.headers, bytes(body))
    except (ClientError, HttpProcessingError, EofStream) as error:
        raise HttpFailure(str(error)) from None
    finally:
        protocol.close()
