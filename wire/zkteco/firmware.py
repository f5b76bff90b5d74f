"""The ways in which ZKTeco terminals differ on port 4370."""

from typing import Annotated, Literal

from ...timebase.fields import Delay
from ..settings import AS_NUMBER, Firmware, switch


class ZktecoFirmware(Firmware):
    record_size: Annotated[Literal[8, 16, 40, 49], AS_NUMBER] = switch(
        40, "captured", "Bytes in an attendance record. With 8 or 16, users take 28 bytes and their ids are numbers."
    )
    time_last: bool = switch(False, "documented", "An 8-byte record ends with its time, as on the MA300.")
    record_number: Literal["user", "running"] = switch(
        "user", "captured", "What the first field of a 40- or 49-byte record holds."
    )
    counts_size: Annotated[Literal[80, 92, 112], AS_NUMBER] = switch(92, "captured", "Bytes in the answer to `counts`.")
    event_size: Annotated[Literal[10, 12, 14, 32, 36, 37, 52], AS_NUMBER] = switch(
        32, "captured", "Bytes in a live punch event; 12 and 32 are the captured ones."
    )
    state: Literal["as_pressed", "always_255"] = switch(
        "as_pressed", "documented", "Whether a record says in or out. A punch with no direction is always 255."
    )
    handshake: Literal["plain", "always_key", "encrypted"] = switch(
        "plain",
        "documented",
        "`always_key` asks for the comm key even when it is 0; `encrypted` answers 6001 and goes no further.",
    )
    transports: Literal["both", "tcp", "udp"] = switch("both", "documented", "What the terminal listens on.")
    second_client: Literal["served", "silent", "refused"] = switch(
        "served", "documented", "What a TCP client gets while another is connected."
    )
    bad_checksum: Literal["dropped", "accepted"] = switch("dropped", "inferred", "A request with a wrong checksum.")
    packet_size: int = switch(65528, "captured", "Most data bytes in a TCP packet; 1008 also occurs.", ge=16, le=65536)
    pacing: Delay = switch(0.02, "inferred", "The pause between the packets of a burst; 0s sends them in one write.")
    buffered_reads: bool = switch(True, "captured", "Off, only the legacy bulk read is served.")
    ranged_reads: bool = switch(False, "documented", "The log can be read between two times.")
    closing_id: Literal["session", "junk"] = switch(
        "session", "captured", "The session field of the OK that closes a burst."
    )
    empty_log: Literal["table", "error"] = switch("table", "inferred", "The answer to a read of an empty log.")
    evict: int = switch(1, "documented", "Records dropped at once when the log is full.", ge=1, le=999)
    disable_ends: Literal["on_enable", "on_disconnect"] = switch(
        "on_enable", "inferred", "Whether a client that leaves also enables the terminal."
    )
    restart_reply: bool = switch(True, "documented", "Off, a restart is not answered, as on the F19.")
