"""Talks to a simulated Dahua byte by byte, without the connector."""

import asyncio
import json

from punchbench.stage.performance import play_steps
from punchbench.wire.digest import DigestSigner, parse_digest
from support import on_stage
from support.peer import Peer


def body_of(reply):
    return reply.partition(b"\r\n\r\n")[2]


def status_of(reply):
    return int(reply[9:12])


def challenge_in(reply):
    return parse_digest(reply.decode().partition("WWW-Authenticate: ")[2].partition("\r\n")[0])


class Caller:
    def __init__(self, stage):
        self.stage = stage
        self.station = stage.stations["gate"]
        self.terminal = self.station.terminal

    async def send(self, target, authorization=None, body=None):
        head = [f"{'GET' if body is None else 'POST'} {target} HTTP/1.1", "Host: gate"]
        head += [f"Authorization: {authorization}"] if authorization else []
        head += [] if body is None else [f"Content-Length: {len(body)}"]
        line = Peer()
        await self.stage.world.network.dial(line, self.station.address)
        line.transport.write("\r\n".join([*head, "", ""]).encode() + (body or b""))
        await asyncio.sleep(0.001)
        return line

    async def signer(self, password="punchbench1"):
        return DigestSigner("admin", password, challenge_in((await self.send("/")).received))

    async def open(self, call, body=None, password="punchbench1"):
        target, signer = f"/cgi-bin/{call}", await self.signer(password)
        return await self.send(target, signer.header("GET" if body is None else "POST", target), body)

    async def raw(self, call, body=None, password="punchbench1"):
        return (await self.open(call, body, password)).received

    async def status(self, call, body=None, password="punchbench1"):
        return status_of(await self.raw(call, body, password))

    async def text(self, call, body=None):
        reply = await self.raw(call, body)
        assert status_of(reply) == 200, reply
        return body_of(reply).decode()

    async def fields(self, call):
        return dict(line.split("=", 1) for line in (await self.text(call)).split("\r\n")[:-1])

    async def column(self, query, field="RecNo", action="find", table="AccessControlCardRec"):
        found = await self.fields(f"recordFinder.cgi?action={action}&name={table}{query}")
        return [found[f"records[{index}].{field}"] for index in range(int(found["found"]))]

    async def play(self):
        await play_steps(self.stage, 0)


def calling(steps=(), **terminal):
    """Turns `async def test(gate)` into a test that has a Caller on a terminal of that description."""

    def decorate(test):
        def run():
            text = f"terminals: {json.dumps({'gate': {'kind': 'dahua', **terminal}})}\nsteps: [{', '.join(steps)}]\n"
            on_stage(text, lambda stage: test(Caller(stage)))

        return run

    return decorate
