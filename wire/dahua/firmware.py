"""The ways in which Dahua terminals differ."""

from typing import Annotated, Literal

from ...timebase.fields import Duration
from ..settings import AS_NUMBER, Firmware, switch


class DahuaFirmware(Firmware):
    https: bool = switch(False, "captured", "Only HTTPS is served, with a self-signed certificate.")

    epoch: Literal["device_utc", "wall_clock"] = switch(
        "device_utc",
        "captured",
        "`CreateTime` is the screen minus the terminal's offset, or the screen itself as on a related door station.",
    )
    real_utc: bool = switch(
        False, "captured", "Records also hold `CreateTimeRealUTC`, which differs only under `epoch: wall_clock`."
    )
    padded_time: bool = switch(True, "documented", "Off, the clock reads like `2026-7-3 9:02:32`.")
    ntp_set: Literal["undone", "ignored"] = switch(
        "undone", "inferred", "A clock set under NTP lasts until the next sync, or has no effect. Both answer OK."
    )

    row_cap: int = switch(1024, "captured", "Most rows in one reply, with no sign of a cut; 50 is documented.", ge=10)
    find_offset: Literal["honoured", "ignored", "required"] = switch(
        "honoured", "captured", "What `find` makes of `offset`. `doSeekFind` always honours it."
    )
    large_count: Literal["filtered", "unfiltered"] = switch(
        "filtered", "captured", "Whether the time filter still applies when `count` is over 1024."
    )
    end_bound: Literal["inclusive", "exclusive"] = switch(
        "inclusive", "inferred", "Whether a record stamped at `EndTime` matches."
    )
    total_count: bool = switch(False, "documented", "Replies start with `totalCount`, which real ones have lacked.")
    after_wipe: Literal["restarts", "continues"] = switch(
        "restarts", "inferred", "What `RecNo` does when the log is cleared."
    )
    attendance_state: Literal["as_pressed", "unused"] = switch(
        "as_pressed", "captured", "Whether `AttendanceState` says in or out. `Type` is always `Entry`."
    )

    face_event: Literal["AccessControl", "_DoorFace_"] = switch(
        "AccessControl", "captured", "The code under which `eventManager` announces a face."
    )
    stream_blocks: bool = switch(False, "captured", "While a stream is open, every other request is dropped.")
    upload_encoding: Literal["plain", "deflate", "false_deflate"] = switch(
        "plain", "captured", "`false_deflate` announces deflate over a body that is plain."
    )
    resend: Duration = switch(30, "inferred", "The pause before an upload that failed is tried again.", ge=1)

    bad_password: Annotated[Literal[401, 403], AS_NUMBER] = switch(
        401, "captured", "The status for a wrong password; 403 is the documented one, and has no body."
    )
    one_use_nonce: bool = switch(False, "captured", "Each request needs a challenge of its own.")
    lockout: bool = switch(True, "captured", "Three wrong passwords in a row lock the account for 30 minutes.")
    digest_uri: Literal["decoded", "exact"] = switch(
        "decoded", "inferred", "How the signed `uri` is compared with the request's target."
    )

    unknown_action: Annotated[Literal[400, 501], AS_NUMBER] = switch(
        400, "captured", "The status for an unknown CGI or action."
    )
    json_errors: bool = switch(False, "captured", "An unknown table gets a JSON error instead of the text one.")
    access_user: bool = switch(True, "captured", "`AccessUser.cgi` is served, as on firmware from 2023 on.")
    card_insert: bool = switch(True, "captured", "Off, `recordUpdater.cgi` refuses to insert a user.")
    encoded_brackets: bool = switch(True, "captured", "Off, `%5B` or `%5D` in a request gets 400.")
