"""`/ISAPI/System/time`. The terminal has digits on its screen and a label beside them, and the two can disagree."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ...timebase.moments import EARLIEST, LATEST, MINUTE, Instant, Wall, instant_at, wall_at
from ...timebase.zones import RuleZone, parse_posix
from ...wire.hikvision.documents import XML, texts_of
from ...wire.hikvision.events import TIME_SET
from ...wire.hikvision.status import BAD_XML_CONTENT, Refusal
from ...wire.hikvision.times import (
    TimeSettings,
    encode_time_settings,
    format_time,
    parse_screen_time,
    time_settings_in,
)
from ..log import Record
from .calls import Call, Reply, number_in, xml_reply

if TYPE_CHECKING:
    from .simulator import HikvisionSimulator as Hikvision

NTP_SERVER = {"id": "1", "addressingFormatType": "hostname", "hostName": "ntp.example", "portNo": "123"}


def label_at(device: "Hikvision", instant: Instant) -> int:
    zone = device.terminal.clock.zone
    return zone.standard if device.firmware.dst_label == "standard_only" else zone.offset_at(instant)


def label_of(device: "Hikvision", record: Record) -> int:
    """Only an event's digits are stored: its label comes from the zone that is set when it is read."""
    if not device.firmware.relabel_history and device.firmware.dst_label == "correct":
        return record.offset
    zone, made = device.terminal.clock.zone, instant_at(record.stamp, record.offset)
    if zone.offset_at(made) == record.offset:
        return label_at(device, made)
    return label_at(device, zone.instant(record.stamp)) if device.firmware.relabel_history else record.offset


def own_digits(device: "Hikvision", digits: Wall, offset: int) -> Wall:
    """The digits that the terminal takes a time with an offset to mean."""
    instant = instant_at(min(max(digits, EARLIEST), LATEST), offset)
    return wall_at(instant, label_at(device, instant))


def local_time(device: "Hikvision") -> str:
    clock = device.terminal.clock
    now = clock.instant()
    return format_time(clock.zone.wall(now), label_at(device, now))


def get_time(device: "Hikvision", call: Call) -> Reply:
    clock = device.terminal.clock
    now = clock.instant()
    return _time_reply(clock.ntp, clock.zone.wall(now), label_at(device, now), clock.zone)


@lru_cache(maxsize=16)  # a fleet's terminals mostly show the same second
def _time_reply(ntp: bool, screen: Wall, label: int, zone: RuleZone) -> Reply:
    return Reply(XML, encode_time_settings(TimeSettings(ntp, format_time(screen, label), zone.posix())))


def put_time(device: "Hikvision", call: Call) -> None:
    fields = texts_of(call.xml("Time"))
    try:
        settings = time_settings_in(fields)
    except ValueError:
        raise Refusal(BAD_XML_CONTENT) from None
    _apply(device, settings)


def _apply(device: "Hikvision", settings: TimeSettings) -> None:
    """A request that is refused changes nothing."""
    terminal = device.terminal
    try:
        zone = terminal.clock.zone if settings.zone is None else parse_posix(settings.zone)
        screen = None if settings.local_time is None else _screen_for(device, settings.local_time, zone)
    except ValueError:
        raise Refusal(BAD_XML_CONTENT) from None
    terminal.set_zone(zone, "connector")
    terminal.set_ntp(settings.ntp, "connector")
    if screen is not None and settings.ntp and device.firmware.ntp_set == "ignore":
        terminal.witness.changed("clock", "connector")  # a client that keeps trying must still be seen
    elif screen is not None:
        terminal.set_screen(screen, "connector")
        device.log_event(TIME_SET)


def _screen_for(device: "Hikvision", text: str, zone: RuleZone) -> Wall:
    digits, offset = parse_screen_time(text)
    if " " in text:
        raise ValueError(text)
    if offset is None or device.firmware.set_offset == "digits":
        return digits
    if device.firmware.dst_label == "standard_only":
        zone = RuleZone(zone.standard)
    meant = instant_at(digits, offset)
    if offset in (zone.offset_at(device.terminal.clock.instant()), zone.offset_at(meant)):
        return digits
    if device.firmware.set_offset == "reject":
        raise ValueError(text)
    return zone.wall(meant)


def get_local_time(device: "Hikvision", call: Call) -> Reply:
    return Reply("text/plain", local_time(device).encode())


def put_local_time(device: "Hikvision", call: Call) -> None:
    _apply(device, TimeSettings(device.terminal.clock.ntp, local_time=call.text()))


def get_zone(device: "Hikvision", call: Call) -> Reply:
    return Reply("text/plain", device.terminal.clock.zone.posix().encode())


def put_zone(device: "Hikvision", call: Call) -> None:
    _apply(device, TimeSettings(device.terminal.clock.ntp, zone=call.text()))


def get_ntp(device: "Hikvision", call: Call) -> Reply:
    server = {**device.ntp_server, "synchronizeInterval": round(device.terminal.clock.sync_interval / MINUTE)}
    is_single = call.path.endswith("/1")
    return xml_reply("NTPServer", server) if is_single else xml_reply("NTPServerList", {"NTPServer": server})


def put_ntp(device: "Hikvision", call: Call) -> None:
    clock = device.terminal.clock
    server = next(call.xml("NTPServerList", "NTPServer").iter("NTPServer"), None)
    fields = {} if server is None else texts_of(server)
    form = fields.get("addressingFormatType", "")
    where = {"hostname": "hostName", "ipaddress": "ipAddress"}.get(form, "")
    if not fields.get(where):
        raise Refusal(BAD_XML_CONTENT)
    port = number_in(fields, "portNo", 1, 65535, 123)
    clock.sync_interval = (
        number_in(fields, "synchronizeInterval", 1, 10080, round(clock.sync_interval / MINUTE)) * MINUTE
    )
    device.ntp_server = {"id": "1", "addressingFormatType": form, where: fields[where], "portNo": str(port)}
    device.terminal.witness.changed("options", "connector")
