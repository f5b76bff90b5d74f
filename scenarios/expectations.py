"""What a scenario can expect at a point in time. Each key is a measure, and the id of its check."""

from typing import Literal

from ..timebase.fields import WallField
from ..wire.health import Problem
from ..wire.settings import Settings
from .fields import BoundsField, Name, UserId


class ExpectedDay(Settings):
    """A day record."""

    user: UserId
    """The employee's code."""
    date: WallField
    """The working day; the date alone will do."""
    first: WallField
    """Its first punch, in the office's wall time."""
    last: WallField
    """Its last punch."""


class Expect(Settings):
    """Measures that must lie within bounds now. Counts run from the start of the scenario."""

    terminal: Name | None = None
    """Limits the measures to one terminal."""
    user: UserId | None = None
    """Limits the measures to one user."""
    because: str = ""
    """What it means if this fails, for the report."""

    stored: BoundsField | None = None
    """Punches that the target has delivered."""
    transfers: BoundsField | None = None
    """Reads of the log that the terminal has answered."""
    records_sent: BoundsField | None = None
    """Records that have crossed the wire from the terminal, repeats included."""
    queued: BoundsField | None = None
    """Records that wait in a push terminal."""
    missed_keepalives: BoundsField | None = None
    """Keepalives that a push terminal sent and got no answer to in time."""
    writes: BoundsField | None = None
    """Changes of any kind that the connector has made to the terminal."""
    clock_sets: BoundsField | None = None
    """Times that the connector has set the terminal's clock."""
    screen_error: BoundsField | None = None
    """The terminal's screen minus the office's wall time."""
    time_mode: Literal["manual", "ntp"] | None = None
    """The terminal's source of time."""
    failed_logins: BoundsField | None = None
    """Wrong passwords that the terminal has been given."""

    heartbeats: BoundsField | None = None
    """Heartbeats that the platform has accepted."""
    refused_keys: BoundsField | None = None
    """Requests that the platform has refused for their key."""
    refused_times: BoundsField | None = None
    """Requests that the platform has refused for their time."""
    future_sent: BoundsField | None = None
    """Polled punches that reached the platform stamped over 24 h ahead."""
    import_days: BoundsField | None = None
    """The most calendar days that one historical import has covered."""
    parked: BoundsField | None = None
    """Punches that the platform holds for an unmapped user or an unclaimed terminal."""
    set_aside: BoundsField | None = None
    """Pushed records that the platform holds as never valid."""
    photos: BoundsField | None = None
    """Photos that the platform has stored."""
    audited: BoundsField | None = None
    """Enrolments and deletions in the platform's audit trail."""
    health: list[Problem] | None = None
    """All the kinds of problem that the platform's health view shows."""
    days: list[ExpectedDay] | None = None
    """All the day records. With this, `user` is an employee's code."""
    reported: str | None = None
    """The code of an alert that the platform must hold."""
    not_reported: str | None = None
    """The code of an alert that the platform must not hold."""

    watermark_lead: BoundsField | None = None
    """The reference connector's watermark minus the office's wall time."""
    time_error: BoundsField | None = None
    """The reference connector's idea of platform time minus true time."""
    kept_aside: BoundsField | None = None
    """Records that the reference connector keeps aside."""

    def wanted(self) -> dict[str, object]:
        given = ((name, getattr(self, name)) for name in type(self).model_fields)
        return {
            name: value for name, value in given if value is not None and name not in ("terminal", "user", "because")
        }
