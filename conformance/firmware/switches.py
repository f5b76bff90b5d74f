"""What it takes to measure each switch. One that is named in neither table is measured by any probe."""

from ...wire.dahua.firmware import DahuaFirmware
from ...wire.hikvision.firmware import HikvisionFirmware
from ...wire.punches import Kind
from ...wire.push_terminal.firmware import PushTerminalFirmware
from ...wire.settings import Firmware
from ...wire.zkteco.adms.firmware import AdmsFirmware
from ...wire.zkteco.firmware import ZktecoFirmware
from .checks import PUNCH, WRITES

FIRMWARE: dict[Kind, type[Firmware]] = {
    "zkteco": ZktecoFirmware,
    "zkteco_adms": AdmsFirmware,
    "hikvision": HikvisionFirmware,
    "dahua": DahuaFirmware,
    "push_terminal": PushTerminalFirmware,
}

_FULL_LOG = "the log would have to be filled"
_WIPE = "the log would have to be cleared"
_RESTART = "the terminal would have to be restarted"
_DIVERTED = "the terminal's uploads would have to be diverted from their server"

UNOBSERVABLE: dict[Kind, dict[str, str]] = {
    "zkteco": {
        "pacing": "the times at which packets arrive are the network's as much as the terminal's",
        "evict": _FULL_LOG,
        "disable_ends": "the terminal would have to be disabled",
        "restart_reply": _RESTART,
    },
    "zkteco_adms": {
        "replays": "a replayed log looks the same as one that no server has had",
        "sync_tolerance": "the clock shows only in punches, so each step would take another punch",
    },
    "hikvision": {
        "lockout_for": "the probe would have to lock itself out",
        "push_part": _DIVERTED,
        "push_picture": _DIVERTED,
        "push_after_reboot": _RESTART,
        "capacity": _FULL_LOG,
        "evict": _FULL_LOG,
    },
    "dahua": {
        "after_wipe": _WIPE,
        "upload_encoding": _DIVERTED,
        "resend": _DIVERTED,
        "card_insert": "a user would have to be added",
    },
    "push_terminal": {"id_after_wipe": _WIPE},
}

_RECORDS = "records in the log"
_DIRECTION = f"a punch that says in or out, or {PUNCH}"
_STREAMS = "--streams"
_BACKLOG = f"{WRITES}, and records waiting"
_BATCHES = f"{WRITES}, and more records waiting than fit one upload"

CONDITIONS: dict[Kind, dict[str, str]] = {
    "zkteco": {
        "record_size": _RECORDS,
        "time_last": "8-byte records",
        "record_number": "40- or 49-byte records, two of them by one person",
        "event_size": PUNCH,
        "state": _DIRECTION,
        "handshake": "a comm key of 0",
        "second_client": "TCP",
        "packet_size": f"TCP, and {_RECORDS}",
        "closing_id": _RECORDS,
        "ranged_reads": f"{_RECORDS}, and buffered reads",
        "empty_log": "an empty log",
    },
    "zkteco_adms": {
        **dict.fromkeys(("fields", "ok", "stamp", "content_type"), f"{WRITES}, and a punch"),
        **dict.fromkeys(("batch_size", "batch_gap"), _BATCHES),
        **dict.fromkeys(("follows_date", "set_time"), f"{WRITES} and {PUNCH}"),
    },
    "hikvision": {
        "dst_label": f"summer time, or {WRITES}",
        **dict.fromkeys(("time_format", "end_bound"), _RECORDS),
        "relabel_history": f"{WRITES}, and records that have an offset",
        **dict.fromkeys(("set_offset", "ntp_set", "lockout"), WRITES),
        "ntp_noise": "a terminal that has synced by NTP",
        "page_cap": "more records than fit a page",
        "paging": PUNCH,
        "order": f"a clock that went back among the newest records, or {WRITES}",
        "attendance_status": _DIRECTION,
        "unlock_first": f"a recent punch that opened the door, or {PUNCH}",
        "ghost_hour": "recent punches",
        "replay": f"{_STREAMS}, and records that were not streamed before",
        "replay_rate": f"{_STREAMS}, and a replay",
        "stream_slots": f"{_STREAMS}, with no other stream open",
        "slot_linger": f"{_STREAMS}, and a --wait that outlasts it",
        "date_header": "a zone other than UTC",
    },
    "dahua": {
        "epoch": f"a zone other than UTC, and {PUNCH} unless records hold both times",
        **dict.fromkeys(("real_utc", "find_offset", "large_count", "end_bound"), _RECORDS),
        "padded_time": "a month, day or hour under 10",
        **dict.fromkeys(("ntp_set", "bad_password", "digest_uri"), WRITES),
        "row_cap": "more records than fit a reply",
        "attendance_state": _DIRECTION,
        "face_event": f"{_STREAMS} and {PUNCH}, by face",
        "stream_blocks": _STREAMS,
    },
    "push_terminal": {
        **dict.fromkeys(("flags", "resend", "photo", "empty_connections", "delivery"), "a punch"),
        **dict.fromkeys(("connection", "repeats"), f"{WRITES}, and a punch"),
        **dict.fromkeys(("record_gap", "reply"), _BACKLOG),
        "keepalive": f"{WRITES}, and a queue that empties",
        "admin_ids": f"{WRITES}, and an admin record between two punches",
        "attend_stat": f"a punch that says in, or {WRITES} and {PUNCH}",
    },
}


def why_unmeasured(kind: Kind, switch: str) -> str:
    if switch in UNOBSERVABLE[kind]:
        return UNOBSERVABLE[kind][switch]
    return f"it needs {CONDITIONS[kind][switch]}" if switch in CONDITIONS[kind] else "the terminal did not show it"
