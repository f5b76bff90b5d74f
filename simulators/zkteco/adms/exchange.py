"""A terminal as an HTTP client: it writes its request byte for byte, and aiohttp reads the answer."""

import asyncio
from collections.abc import Callable

from aiohttp import ClientError, EofStream
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError

from ....network.http_client import Answer, HttpFailure, read_payload
from ....network.interface import Address, Network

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
            return Answer(head.code, head.headers, await read_payload(payload, _ANSWER_LIMIT))
    except (ClientError, HttpProcessingError, EofStream) as error:
        raise HttpFailure(str(error)) from None
    finally:
        protocol.close()
