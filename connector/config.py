"""The connector's configuration. A site file, as `serve --ready-file` writes it, is a valid one."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..network.fields import AddressField, HttpUrlField
from ..network.tls import parse_fingerprint
from ..timebase.fields import Duration, WallField, ZoneField
from ..wire.platform_api import Name
from ..wire.punches import Kind
from ..wire.settings import AS_NUMBER, Settings
from ..wire.zkteco.packets import parse_comm_key

PushKind = Literal["push_terminal", "zkteco_adms", "hikvision"]


class PlatformAccess(Settings):
    url: HttpUrlField
    """Where the platform is: `http://` or `https://`."""
    key: str
    """Names this connector to the platform."""
    secret: str = Field(repr=False)
    """What requests are signed with."""
    authority: Path | None = None
    """A PEM file to verify the platform's certificate against, in place of the system's authorities."""
    token: str | None = Field(None, repr=False)
    """A site file's operator token. The connector does not use it."""


class TerminalConfig(Settings):
    name: Name
    """What the log calls it."""
    kind: Kind
    serial: Name
    """What the platform knows the terminal by."""
    host: str | None = None
    """Required for a kind that is polled."""
    port: int | None = Field(None, ge=0, le=65535)
    """By default 4370 on a ZKTeco, and otherwise 80, or 443 with `https`."""
    username: str = "admin"
    """The account on a Hikvision or Dahua."""
    password: str = Field("", repr=False)
    """On a ZKTeco, the comm key."""
    udp: bool = False
    """ZKTeco only."""
    https: bool = False
    """The Hikvision or Dahua serves HTTPS."""
    fingerprint: Annotated[str, AfterValidator(parse_fingerprint)] | None = None
    """The SHA-256 of a self-signed certificate to pin. Without it, HTTPS is verified in the usual way."""
    push_to: AddressField | None = None
    """Where the terminal dials. The connector listens there unless `listen` names an address for its kind."""
    handover: WallField | None = None
    """The watermark that an older agent had reached."""

    @property
    def polled(self) -> bool:
        return self.kind in ("zkteco", "hikvision", "dahua")

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if self.polled and not self.host:
            raise ValueError(f"a {self.kind} terminal needs a host")
        if self.kind == "zkteco":
            parse_comm_key(self.password)
        return self


class ConnectorConfig(Settings):
    poll: Duration = 60
    """How often each terminal is read."""
    heartbeat: Duration = 300
    """How often the platform is told that the connector is up, and asked for commands."""
    set_clocks: bool = True
    """Keep the clocks of Hikvision, Dahua and ADMS terminals right."""
    correct_zones: bool = False
    """Also correct the zone of a terminal that is on NTP in a wrong one."""
    format: Annotated[Literal[1], AS_NUMBER] = 1
    zone: ZoneField
    """The office's zone."""
    platform: PlatformAccess
    terminals: list[TerminalConfig] = []
    """Those to poll. One that only pushes need not be listed, if `listen` names its kind."""
    listen: dict[PushKind, AddressField] = {}
    """Where to listen for each kind of terminal that pushes."""
    spool: Path = Path("spool.db")
    """Relative to the configuration file."""
    timeout: Duration = 10
    """How long to wait for any one answer."""
    control: str | None = None
    """A site file's console address. The connector does not use it."""

    @model_validator(mode="after")
    def _serials_differ(self) -> Self:
        seen = set()
        for terminal in self.terminals:
            if terminal.serial in seen:
                raise ValueError(f"two terminals have the serial {terminal.serial!r}")
            seen.add(terminal.serial)
        return self
