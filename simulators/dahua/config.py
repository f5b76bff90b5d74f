"""Settings: `configManager.cgi`."""

import re
from collections.abc import Mapping

from ...timebase.moments import MINUTE
from ...timebase.zones import Change, RuleZone, format_offset
from ...wire.dahua import cgi
from ...wire.dahua.firmware import DahuaFirmware
from ...wire.dahua.zones import decode_flag, decode_zone, encode_change, encode_flag, encode_zone
from ...wire.errors import WireError
from ..terminal import Terminal
from .calls import Call, Routes

UPLOADS = ("EventHttpUpload", "PictureHttpUpload")
SERVER = "UploadServerList[0]"
_UPLOAD = {
    "Enable": "false",
    "Type": "digest",
    f"{SERVER}.Address": "",
    f"{SERVER}.AuthEnable": "false",
    f"{SERVER}.HttpsEnable": "false",
    f"{SERVER}.Password": "",
    f"{SERVER}.Port": "80",
    f"{SERVER}.Uploadpath": "/",
    f"{SERVER}.UserName": "",
}
_DEFAULTS = {
    "General.LockLoginEnable": "true",
    "General.LockLoginTimes": "3",
    "General.LoginFailLockTime": "1800",
    "General.MachineName": "Front door",
    **encode_change("DSTStart", Change(1, 0, 1, 0)),
    **encode_change("DSTEnd", Change(1, 0, 2, 0)),
    "Locales.DSTEnable": "false",
    "Locales.DSTStart.Year": "2000",
    "Locales.DSTEnd.Year": "2000",
    "Locales.TimeFormat": "yyyy-MM-dd HH:mm:ss",
    "Locales.WeekEnable": "false",
    "Locales.WorkDay": "0",
    "NTP.Address": "clock.isc.org",
    "NTP.Enable": "false",
    "NTP.Port": "123",
    "NTP.TimeZone": "13",
    "NTP.TimeZoneDesc": "",
    "NTP.Tolerance": "0",
    "NTP.UpdatePeriod": "10",
    "Network.DefaultInterface": "eth0",
    "Network.Hostname": "BSC",
    "Network.eth0.DhcpEnable": "false",
    "Network.eth0.IPAddress": "127.0.0.1",
    "Network.eth0.PhysicalAddress": "02:00:00:00:00:01",
    "Network.eth0.SubnetMask": "255.0.0.0",
    **{f"{table}.{key}": value for table in UPLOADS for key, value in _UPLOAD.items()},
}
_EVENT_TYPE = re.compile(rf"({'|'.join(UPLOADS)})\.{re.escape(SERVER)}\.EventType\[\d\]", re.ASCII)
_LEAST = {"Week": -1, "LockLoginTimes": 1, "UpdatePeriod": 1}


def _check(changes: Mapping[str, str], key: str) -> None:
    """A value must be of the same sort as the factory's."""
    usual = "" if _EVENT_TYPE.fullmatch(key) else _DEFAULTS.get(key)
    if usual is None:
        raise WireError(f"unknown setting {key}")
    if usual in ("true", "false"):
        decode_flag(changes, key)
    elif usual.isdecimal():
        cgi.number(changes, key, least=_LEAST.get(key.rpartition(".")[2], 0))


class Config:
    """The zone and the time mode live in the terminal's clock, where a person can change them too."""

    __slots__ = ("_made_for", "_replies", "_terminal", "_written")

    def __init__(self, terminal: Terminal, firmware: DahuaFirmware) -> None:
        self._terminal = terminal
        self._written = {} if firmware.lockout else {"General.LockLoginEnable": "false"}
        self._replies: dict[str, bytes] = {}
        self._made_for: tuple[RuleZone, bool] | None = None

    def values(self) -> dict[str, str]:
        clock = self._terminal.clock
        label = {"NTP.TimeZoneDesc": f"GMT{format_offset(clock.zone.standard)}"}
        return _DEFAULTS | label | self._written | encode_zone(clock.zone) | {"NTP.Enable": encode_flag(clock.ntp)}

    def reply(self, name: str) -> bytes | None:
        state = self._terminal.clock.zone, self._terminal.clock.ntp
        if state != self._made_for:
            self._replies, self._made_for = {}, state
        if name not in self._replies:
            under = "" if name == "All" else f"{name}."
            found = {key: value for key, value in self.values().items() if f"{key}.".startswith(under)}
            if not found:
                return None
            self._replies[name] = cgi.reply(cgi.encode_lines(found, "table."))
        return self._replies[name]

    def keep(self, changes: Mapping[str, str]) -> None:
        self._written |= changes
        self._replies = {}


def _get(call: Call) -> bytes:
    if reply := call.device.config.reply(call.query.get("name", "")):
        return reply
    raise call.unknown_table()


def _set(call: Call) -> bytes:
    """Everything is checked before anything changes."""
    device, terminal = call.device, call.device.terminal
    changes = {key: value for key, value in call.query.items() if key != "action"}
    if not changes:
        raise WireError("nothing to set")
    for key in changes:
        _check(changes, key)
    values = device.config.values() | changes
    terminal.set_zone(decode_zone(values), "connector")
    terminal.set_ntp(decode_flag(values, "NTP.Enable"), "connector")
    terminal.clock.sync_interval = int(values["NTP.UpdatePeriod"]) * MINUTE
    login = device.login
    login.locks = decode_flag(values, "General.LockLoginEnable")
    login.lockout.allowed = int(values["General.LockLoginTimes"])
    login.lockout.seconds = int(values["General.LoginFailLockTime"])
    device.config.keep(changes)
    device.events.follow(values)
    if not all(key.startswith(("NTP.Enable", "NTP.TimeZone", "Locales.DST")) for key in changes):
        terminal.witness.changed("options", "connector")
    return cgi.OK


ROUTES: Routes = {("configManager", "getConfig"): _get, ("configManager", "setConfig"): _set}
