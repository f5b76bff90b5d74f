"""The ways in which ADMS terminals differ."""

from typing import Annotated, Literal

from ....timebase.fields import Delay
from ...settings import AS_NUMBER, Firmware, switch


class AdmsFirmware(Firmware):
    fields: Annotated[Literal[7, 10, 11], AS_NUMBER] = switch(
        7, "captured", "Fields in an attendance line. The eleventh is the record's running number."
    )
    ok: Literal["lenient", "strict"] = switch(
        "lenient", "documented", "`strict` takes a bare `OK`, without a count, for a failed upload."
    )
    stamp: Literal["pointer", "time"] = switch(
        "pointer",
        "documented",
        "Where uploads resume after a handshake: at the terminal's own mark, or after the time that the server gives.",
    )
    replays: bool = switch(False, "documented", "A new server is sent the whole log again.")
    batch_size: int = switch(128, "captured", "Most lines in an upload.", ge=1, le=10_000)
    batch_gap: Delay = switch(8.5, "captured", "The pause after a full upload.")
    content_type: bool = switch(True, "documented", "Off, an upload has no `Content-Type`.")
    follows_date: bool = switch(True, "documented", "The clock follows the server's `Date` and `TimeZone`.")
    sync_tolerance: Delay = switch(3, "inferred", "How far off the clock must be before it follows.")
    set_time: Literal["obeyed", "ignored"] = switch(
        "obeyed", "inferred", "What `SET OPTION DateTime` does. The answer is `Return=0` either way."
    )
