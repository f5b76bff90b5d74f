"""The ways in which Hikvision terminals differ."""

from typing import Annotated, Literal

from pydantic import Field

from ...timebase.fields import Delay, Duration
from ..settings import AS_NUMBER, Firmware, switch

Positive = Annotated[int, Field(ge=1)]
CAPACITY = 150_000


class HikvisionFirmware(Firmware):
    dst_label: Literal["correct", "standard_only"] = switch(
        "correct", "captured", "With `standard_only`, summer digits are printed beside the standard offset."
    )
    time_format: Literal["offset", "space_no_offset"] = switch(
        "offset", "captured", "How a search prints times: `2026-10-29T11:30:00+05:45` or `2026-10-29 11:30:00`."
    )
    relabel_history: bool = switch(
        True, "captured", "A new zone relabels stored events with its offset, and leaves their digits."
    )
    set_offset: Literal["convert", "digits", "reject"] = switch(
        "convert", "inferred", "What becomes of a clock set whose offset is not the terminal's own."
    )
    ntp_set: Literal["ignore", "until_sync"] = switch(
        "ignore", "inferred", "What becomes of a time that is sent with `timeMode` NTP. The answer is OK either way."
    )
    ntp_noise: bool = switch(False, "captured", "Every NTP sync is logged as event 3/1029.")
    bare_bounds: Literal["reject", "digits"] = switch("reject", "captured", "A search bound that has no offset.")
    z_bounds: Literal["accept", "reject"] = switch("accept", "inferred", "A search bound that ends in `Z`.")
    end_bound: Literal["inclusive", "exclusive"] = switch(
        "inclusive", "inferred", "Whether a search finds events in the second of its `endTime`."
    )
    page_cap: int = switch(
        30, "captured", "Most rows in a page, whatever was asked for; 10 also occurs.", ge=1, le=1000
    )
    search_id_max: int = switch(64, "captured", "The longest `searchID`; small terminals take about 20.", ge=15, le=64)
    paging: Literal["live", "frozen"] = switch(
        "live", "inferred", "Whether later pages see events that came after the first page of that `searchID`."
    )
    order: Literal["time", "serial"] = switch("time", "captured", "What search results are sorted by.")
    nonce_uses: Literal["unlimited"] | Positive = switch(
        "unlimited", "captured", "Requests that a nonce is good for (2, 3, 190); the next gets 401 with no challenge."
    )
    lockout: int = switch(5, "captured", "Failed logins that lock a client's address out.", ge=1)
    lockout_for: Duration = switch(1800, "captured", "How long the lock lasts. Each try meanwhile starts it again.")
    status_endpoint: Annotated[Literal["served", 404], AS_NUMBER] = switch(
        "served", "inferred", "Whether `/ISAPI/System/status` exists."
    )
    attendance_status: Literal["absent", "undefined", "real"] = switch(
        "absent", "captured", "What `attendanceStatus` holds. Only with `real` does a punch say in or out."
    )
    unlock_first: bool = switch(False, "captured", "The door's 5/21 takes the serial before its punch.")
    ghost_hour: bool = switch(False, "captured", "A punch is logged a second time, exactly an hour later.")
    replay: Literal["resume", "all", "none"] = switch(
        "resume", "captured", "The stored events that a new stream starts with: those not yet streamed, all, or none."
    )
    replay_rate: Literal["instant"] | Annotated[float, Field(gt=0, le=1000)] = switch(
        "instant", "captured", "Stored events streamed in a second (3.5 was seen). New ones wait behind them."
    )
    stream_slots: int = switch(1, "captured", "Streams served at once; one more gets `deployExceedMax`.", ge=1)
    slot_linger: Delay = switch(0, "captured", "How long a dropped stream keeps its slot.")
    push_part: Literal["event_log", "AccessControllerEvent", "json", "xml"] = switch(
        "event_log", "captured", "A pushed event is a form part with one of two names, or a bare JSON or XML body."
    )
    push_picture: bool = switch(True, "documented", "A pushed event is followed by its picture, if it has one.")
    push_after_reboot: Literal["resumes", "silent"] = switch(
        "resumes", "captured", "With `silent`, nothing is pushed after a restart until the listener is set again."
    )
    capacity: int = switch(CAPACITY, "inferred", "Events that the log holds, of every kind.", ge=1, le=CAPACITY)
    evict: int = switch(
        10_000, "inferred", "Events dropped at once when the log is full; 1 if only the capacity is given.", ge=1
    )
    date_header: Literal["screen", "gmt"] = switch(
        "screen", "captured", "With `screen`, the `Date` header is the screen's digits followed by GMT."
    )
    https: bool = switch(False, "captured", "The terminal serves HTTPS alone, with a self-signed certificate.")
