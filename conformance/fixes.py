"""The rules that Punchbench proves. Each id names a fix, which `--revert` takes out."""

from collections.abc import Iterable
from typing import NamedTuple

from ..wire.settings import unknown


class Fix(NamedTuple):
    id: str
    section: str
    rule: str


SECTIONS = {
    "A": "A clock a year ahead",
    "B": "A factory zone",
    "C": "The PC's clock is wrong",
    "D": "Setting a terminal's clock",
    "E": "A checkout after midnight",
    "F": "A rewind that did nothing",
    "G": "The push lifecycle",
    "H": "The remaining holes",
}

_RULES = {
    "A": {
        "drop-future": "A punch over 24 h ahead of platform time is kept aside and reported, and moves no watermark.",
        "clamp-on-write": "A watermark is never saved ahead of platform time.",
        "clamp-first-read": "A first read starts at the terminal's clock or platform time, whichever is earlier.",
        "clamp-on-read": "A future watermark found on disk is pulled back and reported, and the missed days are read.",
        "rewind-not-clear": "Resetting the reading position moves it back, by 48 h unless told otherwise.",
        "rewind-limit": "No rewind reaches back more than 30 days.",
        "old-as-history": "A punch that is over 20 h old when sent goes up as a historical import.",
        "backfill": "Bringing in older punches disregards the watermark, and sends a day to a request.",
        "platform-drift-guard": "The platform refuses punches over 24 h ahead, and real-time ones over 24 h old.",
        "sweep-future": "The platform's hourly sweep flags a watermark that lies in the future.",
        "sweep-silent": "The sweep flags a site that has a heartbeat but no punches in working hours.",
    },
    "B": {
        "screen-is-truth": "A time means the digits on the screen, whatever offset is stated beside it.",
        "window-in-own-offset": "A search window carries the offset that the terminal states on this poll.",
        "set-in-own-offset": "A clock set carries that offset too.",
        "keep-time-mode": "A clock set leaves the terminal's time mode as it was.",
        "posix-sign": "The sign of a POSIX zone is inverted: CST-5:45:00 is ahead of UTC.",
        "offset-minutes": "The minutes of an offset count.",
    },
    "C": {
        "platform-time": "All time comes from the platform's Date header; a PC over 2 min off is only reported.",
        "median-of-five": "Platform time is the median of the last five answers.",
        "monotonic-carry": "Between answers, platform time runs on the monotonic clock.",
        "retry-on-timestamp": "A request refused for its time is retried once, with the time from the refusal.",
        "no-retry-on-key": "A request refused for its key is not retried.",
    },
    "D": {
        "set-past-30s": "A screen that is over 30 s off is set.",
        "set-every-6h": "A clock is set automatically once in 6 h at most.",
        "refresh-before-set": "Nothing is set unless the platform has just answered a ping.",
        "set-now": "An operator's set disregards the tolerance and the 6 h pause, down to 1 s.",
        "never-rewrite": "Setting a clock changes no punch; the report says how far off it was, and when.",
        "set-back-pulls-watermark": "When the connector sets a clock back, the watermark follows.",
        "zkteco-read-only": "The ZKTeco reader cannot write; a wrong clock there is only reported.",
    },
    "E": {
        "late-checkout": "Under narrow conditions, the first punch after midnight closes yesterday.",
        "rebuild-yesterday": "When a punch is handed back to yesterday, yesterday is rebuilt.",
    },
    "F": {
        "count-skip": "A ZKTeco log whose count has not changed is not fetched again.",
        "rewind-forgets-count": "Whatever moves a position back also forgets that count.",
        "handover": "A position from an older agent is clamped, and applied as a rewind.",
    },
    "G": {
        "ack-after-accept": "A pushed record is acknowledged only once the platform has accepted it.",
        "keepalive-at-once": "A keepalive is answered without waiting for the platform.",
        "dedupe-resend": "A pushed record that comes again is accepted, and stored once.",
        "dedupe-with-time": "A pushed record's time is part of its identity, since ids restart after a wipe.",
        "dedupe-across-paths": "A punch that is both polled and pushed is stored once.",
        "unclaimed-drains": "An unknown terminal's records are accepted, and held until it is claimed.",
        "park-unmapped": "A punch whose user is unknown or ambiguous is parked.",
        "replay-on-mapping": "Mapping a user releases their parked punches, and rebuilds those days.",
        "photo-never-blocks": "A corrupt or oversized photo is dropped, and its punch is stored.",
        "admin-audit": "The platform keeps a trail of who was enrolled or deleted at the keypad.",
    },
    "H": {
        "same-second": "A read starts at the watermark's own second.",
        "clock-went-back": "A clock that goes back, for whatever reason, rewinds the position.",
        "record-mark": "Reading follows the terminal's own record order, also across a wipe.",
        "count-is-not-proof": "A full or short log is always read, and any log now and then, whatever its count.",
        "no-ghosts": "A future-dated punch stays aside when its date arrives.",
        "screen-or-instant": "A terminal on NTP in a wrong zone has its punches converted, and its clock left alone.",
        "push-backlog": "No pushed punch is discarded for its age.",
        "no-poison-record": "A pushed record that can never be valid is kept aside and acknowledged.",
        "spool-then-advance": "Punches and the position are saved together, and are kept until accepted.",
        "page-to-the-end": "Paging goes by what the terminal returned, and a cut transfer is an error.",
        "punches-only": "Every accepted method is a punch; door events, refusals and strangers are not.",
        "zone-database": "Zones come from tzdata, with no fixed offset to fall back on.",
        "first-read-from-install": "A late first read starts from when the terminal was added.",
        "read-without-platform": "Terminals are read while the platform is down; judging waits for its time.",
    },
}
FIXES = {id: Fix(id, section, rule) for section, rules in _RULES.items() for id, rule in rules.items()}

# One name for a set of fixes.
SETS = {
    "original-connector": (
        *("drop-future", "clamp-on-write", "clamp-first-read", "clamp-on-read", "rewind-not-clear", "old-as-history"),
        *("same-second", "clock-went-back", "record-mark", "set-back-pulls-watermark"),
    )
}


def expand(names: Iterable[str]) -> list[str]:
    """The fixes that some names stand for. Raises ValueError for an unknown name."""
    fixes: dict[str, None] = {}
    for name in names:
        if name not in FIXES and name not in SETS:
            raise ValueError(f"{unknown('fix', name, [*FIXES, *SETS])}; `punchbench list` names them all")
        fixes |= dict.fromkeys(SETS.get(name, [name]))
    return list(fixes)
