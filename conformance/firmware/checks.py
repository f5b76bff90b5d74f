"""What the probe checks."""

from typing import NamedTuple

from ...reports.model import Level
from ...wire.punches import Kind

_ZK: tuple[Kind, ...] = ("zkteco",)
_HIK: tuple[Kind, ...] = ("hikvision",)
_DAHUA: tuple[Kind, ...] = ("dahua",)
_XML: tuple[Kind, ...] = ("push_terminal",)
_ADMS: tuple[Kind, ...] = ("zkteco_adms",)
_HTTP = _HIK + _DAHUA
_POLLED = _ZK + _HTTP
_PUSH = _XML + _ADMS

WRITES, PUNCH = "--allow-writes", "--punch"


class Definition(NamedTuple):
    id: str
    level: Level
    kinds: tuple[Kind, ...]
    expected: str
    needs: str = ""  # the option without which it is undecided
    only_with: str = ""  # the option without which there is nothing to check, and it is not listed


CHECKS = {
    each.id: each
    for each in (
        Definition("framing", "MUST", _POLLED + _PUSH, "Every message is whole, and framed as its protocol says."),
        Definition("checksums", "MUST", _ZK, "Every packet from the terminal has a right checksum."),
        Definition("bad-checksum", "SHOULD", _ZK, "A request with a wrong checksum is not carried out."),
        Definition("comm-key", "SHOULD", _ZK, "The terminal has a comm key, and serves nothing without it."),
        Definition("login-required", "MUST", _HTTP, "A request with no password gets a Digest challenge and no data."),
        Definition("nonce-renewed", "SHOULD", _HTTP, "A used nonce is accepted, or answered with a new challenge."),
        Definition("wrong-password", "SHOULD", _HTTP, "A wrong password is refused.", WRITES),
        Definition("handshake", "MUST", _ADMS, "The handshake gives a serial and asks for all options."),
        Definition("clock-format", "MUST", _POLLED, "The clock reads as a real date and time."),
        Definition("zone-format", "MUST", _HTTP, "The zone and its summer-time rule can be read."),
        Definition("offset-matches-zone", "MUST", _HIK, "The printed offset is the one that the POSIX zone gives now."),
        Definition("summer-offset", "SHOULD", _HIK, "In summer time, the printed offset includes the added amount."),
        Definition("screen-time", "SHOULD", _POLLED + _PUSH, "The screen is within 30 s of this PC's time."),
        Definition("stated-instant", "SHOULD", _HTTP, "The screen minus its offset is within 30 s of this PC's UTC."),
        Definition("clock-set", "SHOULD", _POLLED + _ADMS, "The screen shows a time that is set.", WRITES),
        Definition("set-offset", "SHOULD", _HIK, "A time set in another offset is converted or refused.", WRITES),
        Definition(
            "clock-restored", "MUST", _POLLED + _ADMS, "Clock, zone and mode are as before the tests.", only_with=WRITES
        ),
        Definition("transfer", "MUST", _ZK, "The log arrives at the length that was announced."),
        Definition("record-count", "MUST", _POLLED, "The stated count is the number of records that can be read."),
        Definition("record-times", "MUST", _POLLED + _PUSH, "Every record has a real date and time."),
        Definition("record-offsets", "SHOULD", _HIK, "Every record has the offset that the zone gives for its time."),
        Definition("record-order", "MUST", _HTTP, "Records come in the order of their numbers, or of their times."),
        Definition("record-ids", "MUST", _XML, "Every punch has a `TransID` of its own."),
        Definition("paging", "MUST", _HTTP, "Pages of any size give the same records, with no gap or repeat."),
        Definition("page-cap", "SHOULD", _HTTP, "A page is cut no shorter than the terminal leads a client to expect."),
        Definition("window-bounds", "MUST", _HTTP, "A search finds every record from its start on, and none outside."),
        Definition("window-offset", "MUST", _HIK, "A window written in another offset is converted or refused."),
        Definition("serial-range", "MUST", _HIK, "A search by serial number finds that record alone."),
        Definition("find-offset", "SHOULD", _DAHUA, "`find` skips as many records as `offset` says."),
        Definition("large-count", "SHOULD", _DAHUA, "A window still applies when over 1024 records are asked for."),
        Definition(
            "punch-stamped", "MUST", _POLLED, "A new punch is logged with the time on the screen.", only_with=PUNCH
        ),
        Definition("resends", "MUST", _PUSH, "A record that is not acknowledged is sent again, unchanged."),
        Definition("holds-queue", "MUST", _XML, "Later records wait behind one that is not acknowledged.", WRITES),
        Definition("holds-batches", "SHOULD", _ADMS, "Later uploads wait behind one that is refused.", WRITES),
        Definition("moves-on", "MUST", _PUSH, "The terminal moves on from a record that is acknowledged.", WRITES),
        Definition("no-repeats", "SHOULD", _XML, "One acknowledgement is enough.", WRITES),
    )
}
