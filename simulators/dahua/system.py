"""Identity and the clock: `magicBox.cgi` and `global.cgi`."""

from ...timebase.moments import date_of
from ...wire.dahua import cgi
from ...wire.errors import WireError
from .calls import Call, Handler, Routes

_MODEL = "ASI7213Y-V3"
_FIXED = {
    "getDeviceType": f"type=DHI-{_MODEL}",
    "getSoftwareVersion": "version=1.000.0000014.0.R,build:2021-08-23",
    "getHardwareVersion": "version=1.00",
    "getVendor": "vendor=Dahua",
    "getDeviceClass": "class=BSC",
    "getLanguageCaps": "Languages=English",
}


def _saying(line: str) -> Handler:
    return lambda call: cgi.reply(f"{line}\r\n")


def _lines(**fields: str) -> bytes:
    return cgi.reply(cgi.encode_lines(fields))


def _system_info(call: Call) -> bytes:
    return _lines(
        appAutoStart="true",
        deviceType=f"DHI-{_MODEL}",
        hardwareVersion="1.00",
        processor="HI3516DV300",
        serialNumber=call.device.terminal.serial,
        updateSerial=_MODEL,
        updateSerialCloudUpgrade=_MODEL,
    )


def _reboot(call: Call) -> bytes:
    call.device.restart_soon()
    return cgi.OK


def _get_time(call: Call) -> bytes:
    device = call.device
    return cgi.reply(
        f"result={cgi.encode_time(device.terminal.clock.screen(), padded=device.firmware.padded_time)}\r\n"
    )


def _set_time(call: Call) -> bytes:
    device, clock = call.device, call.device.terminal.clock
    wall = cgi.decode_time(call.query.get("time", ""))
    if not 2000 <= date_of(wall).year < 2100:
        raise WireError("the clock cannot be set to that year")
    if clock.ntp and device.firmware.ntp_set == "ignored":
        device.terminal.witness.changed("clock", "connector")  # a client that keeps trying must still be seen
    elif abs(wall - clock.screen()) >= int(device.config.values()["NTP.Tolerance"]):
        device.terminal.set_screen(wall, "connector")
    return cgi.OK


ROUTES: Routes = {
    **{("magicBox", action): _saying(line) for action, line in _FIXED.items()},
    ("magicBox", "getSerialNo"): lambda call: _lines(sn=call.device.terminal.serial),
    ("magicBox", "getMachineName"): lambda call: _lines(name=call.device.config.values()["General.MachineName"]),
    ("magicBox", "getSystemInfo"): _system_info,
    ("magicBox", "getProductDefinition"): lambda call: cgi.error(400),
    ("magicBox", "reboot"): _reboot,
    ("global", "getCurrentTime"): _get_time,
    ("global", "setCurrentTime"): _set_time,
}
