"""`/ISAPI/AccessControl/AcsEvent/StorageCfg`: the one way that a client can make the terminal delete events."""

from itertools import takewhile
from typing import TYPE_CHECKING

from ...timebase.moments import MINUTE, Wall, parse_wall
from ...wire.hikvision.status import BAD_JSON_CONTENT, Refusal, field_of, number_of
from .calls import Call, Reply, json_reply

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

OVERWRITING: dict[str, object] = {"mode": "cycle"}
_LONGEST_PERIOD = 43_200  # minutes


def get(device: "Hikvision", call: Call) -> Reply:
    return json_reply("EventStorageCfg", device.storage)


def put(device: "Hikvision", call: Call) -> None:
    fields = call.json("EventStorageCfg")
    mode = field_of(fields, "mode", str)
    if mode == "regular":
        period = number_of(fields, "period", 1, _LONGEST_PERIOD)
        device.storage = {"mode": mode, "period": period}
        _delete_every(device, period * MINUTE)
    elif mode == "time":
        try:
            limit = parse_wall(field_of(fields, "checkTime", str))
        except ValueError:
            raise Refusal(BAD_JSON_CONTENT, "checkTime") from None
        device.storage = {"mode": mode, "checkTime": fields["checkTime"]}
        _delete_before(device, limit)
    elif mode == "cycle":
        device.storage = OVERWRITING
    else:
        raise Refusal(BAD_JSON_CONTENT, "mode")
    if mode != "regular":
        device.cancel("storage")
    device.terminal.witness.changed("options", "connector")


def _delete_every(device: "Hikvision", seconds: int) -> None:
    def delete() -> None:
        _delete_oldest(device, len(device.terminal.log.records))
        _delete_every(device, seconds)

    device.schedule("storage", seconds, delete)


def _delete_before(device: "Hikvision", limit: Wall) -> None:
    """The log is a ring, so deleting stops at the first event that is new enough."""
    _delete_oldest(device, sum(1 for _ in takewhile(lambda each: each.stamp < limit, device.terminal.log.records)))


def _delete_oldest(device: "Hikvision", count: int) -> None:
    """Unlike a wipe, this lets the serials run on."""
    terminal = device.terminal
    if count:
        terminal.witness.removed(terminal.log.records[:count], "connector")
        del terminal.log.records[:count]
        terminal.witness.changed("log", "connector")
