"""The platform stub's configuration."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..network.fields import AddressField
from ..network.interface import LOOPBACK
from ..timebase.fields import Duration, ZoneField
from ..wire.settings import AS_NUMBER, Settings


class PlatformConfig(Settings):
    """The file that `punchbench platform` reads."""

    format: Annotated[Literal[1], AS_NUMBER] = 1
    zone: ZoneField
    """The office's zone."""
    listen: AddressField = Field(f"{LOOPBACK}:8080", validate_default=True)
    """Port 0 takes a free one, which the log names."""
    database: Path = Path("platform.db")
    """Relative to the configuration file, like the next two."""
    certificate: Path | None = None
    """A PEM file. With it the platform serves HTTPS."""
    private_key: Path | None = None
    """A PEM file, unless the key is in the certificate's."""
    key: str = Field(min_length=1)
    """The connector's key."""
    secret: str = Field(min_length=8, repr=False)
    """What the connector signs with."""
    token: str | None = Field(None, min_length=8, repr=False)
    """The bearer token of the operator's API. Without one, that API takes signed requests only."""
    photo_limit: int = Field(256 << 10, ge=0)
    """The largest photo that is kept, in bytes."""
    offline_after: Duration = Field("15m", validate_default=True)
    """How long the connector or a push terminal may be silent before the health view names it."""

    @model_validator(mode="after")
    def _key_has_a_certificate(self) -> Self:
        if self.private_key and not self.certificate:
            raise ValueError("`private_key` needs a `certificate`; without one the platform would serve plain HTTP")
        return self
