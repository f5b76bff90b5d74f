"""A platform in the virtual world, driven over its HTTP API."""

import json

from punchbench.network.http_client import HttpClient
from punchbench.wire import platform_api as api
from support import on_stage


class Office:
    """It starts on Thursday 2026-10-29 at 11:00, with the terminal T1 claimed and no employees."""

    def __init__(self, stage):
        config = stage.platform.config
        self.stage = stage
        self.sleep = stage.world.sleep
        self.http = HttpClient(stage.world.network, f"http://{config.listen}")
        self.headers = {"Authorization": f"Bearer {config.token}"}

    async def post(self, path, body, status=200):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        answer = await self.http.request("POST", path, data, self.headers)
        assert status in (None, answer.status), answer.body
        return json.loads(answer.body) if status else answer.status

    async def fetch(self, target):
        return await self.http.request("GET", target, None, self.headers)

    async def rows(self, target, *columns):
        """The listed rows of /api/TARGET: whole, or just some columns."""
        answer = await self.fetch(f"/api/{target}")
        assert answer.status == 200, answer.body
        rows = json.loads(answer.body)[target.partition("?")[0]]
        return [tuple(row[column] for column in columns) for row in rows] if columns else rows

    async def problems(self):
        health = json.loads((await self.fetch("/api/health")).body)
        return [(each["code"], each["terminal"], each["user"]) for each in health["problems"]]

    async def employ(self, *codes, **hours):
        return (await self.post("/api/employees", {"employees": [{"code": code, **hours} for code in codes]}))[
            "released"
        ]

    async def push(self, *logs):
        return (await self.post(api.TIMELOG, {"logs": [record(**log) for log in logs]}))["results"]

    async def poll(self, *punches, mode="realtime"):
        return (await self.post(api.PUNCHES, {"mode": mode, "punches": [record(**each) for each in punches]}))[
            "results"
        ]


def record(**fields):
    return {"terminal": "T1", "user": "7", "time": "2026-10-29 09:00:00"} | fields


def in_office(test, zone="Asia/Kathmandu"):
    async def main(stage):
        office = Office(stage)
        try:
            return await test(office)
        finally:
            await office.http.close()

    return on_stage(f"zone: {zone}\nterminals: {{gate: {{kind: zkteco, serial: T1}}}}", main)


def office_test(test):
    """Makes a pytest test of `async def test(office)`."""
    return lambda: in_office(test)
