"""The ways in which XML push terminals differ."""

from typing import Annotated, Literal

from ...timebase.fields import Delay, Duration
from ..settings import AS_NUMBER, Firmware, switch

Model = Literal["M50", "M61", "S560", "A30C"]


class PushTerminalFirmware(Firmware):
    model: Model = switch("M50", "captured", "The `TerminalType`, which settles the fields and their order.")
    flags: bool = switch(False, "captured", "A punch carries a `flags` element, whose meaning is unknown.")
    connection: Literal["held", "per_record"] = switch("held", "captured", "How long a connection is used.")
    record_gap: Delay = switch(0.08, "captured", "The pause after each acknowledged record.")
    empty_connections: Delay = switch(0, "captured", "How often a second, silent connection is opened; 0s is never.")
    keepalive: Delay = switch(20, "inferred", "How often an idle terminal sends `KeepAlive`; 0s is never.")
    resend: Duration = switch(60, "documented", "How long after sending a record it is sent again.", ge=0.01)
    reply: Literal["strict", "nul_optional"] = switch("strict", "captured", "Whether a reply must end with its NUL.")
    repeats: bool = switch(False, "captured", "Each punch is sent once more after it was acknowledged.")
    id_after_wipe: Annotated[Literal[0, 1], AS_NUMBER] = switch(1, "documented", "Where `TransID` starts again.")
    admin_ids: Literal["separate", "shared", "offset"] = switch(
        "separate", "inferred", "Admin records and alarms count from 1, with the punches, or from 100,001."
    )
    attend_stat: Literal["as_pressed", "duty_off", "blank"] = switch(
        "as_pressed", "captured", "What `AttendStat` says. A punch with no direction has one space."
    )
    line_breaks: Literal["none", "crlf", "crcrlf"] = switch("none", "captured", "What follows each element.")
    terminator: Annotated[Literal[1, 2], AS_NUMBER] = switch(1, "inferred", "The NULs that end a frame.")
    photo: Literal["none", "good", "corrupt", "oversized"] = switch(
        "none", "documented", "The picture on each punch that is not given one of its own."
    )
    delivery: Literal["whole", "split", "pipelined"] = switch(
        "whole",
        "inferred",
        "`split` cuts each frame into three writes. `pipelined` sends up to 8 at once, as no known unit does.",
    )
