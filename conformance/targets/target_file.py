"""A target file: how to run someone else's connector, and how to see what it delivers."""

import re
from pathlib import PurePath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ...connector.config import PushKind
from ...scenarios.fields import Name
from ...scenarios.yaml_file import Mistake
from ...timebase.fields import Duration, ZoneField
from ...wire.punches import Direction, Kind
from ...wire.settings import AS_NUMBER, Settings
from .templates import checked_template

PUSH_ONLY_KINDS: tuple[PushKind, ...] = ("push_terminal", "zkteco_adms")


def _inside_folder(text: str) -> str:
    if PurePath(text).anchor or ".." in PurePath(text).parts or not PurePath(text).parts:
        raise ValueError(f"{text!r} must lie inside the target's folder")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


Template = Annotated[str, AfterValidator(checked_template)]
CommandLine = Annotated[list[Template], Field(min_length=1)]
LocalPath = Annotated[str, AfterValidator(_inside_folder)]
Port = Annotated[int, Field(ge=0, le=65535)]


class PunchFormat(Settings):
    """How the program writes a punch. A field's name may be a path, such as `employee.code`."""

    terminal: str = "terminal"
    """The field with the terminal's name, serial or address. It may be absent when there is one terminal."""
    user: str = "user"
    """The field with the user's id, as the terminal sent it."""
    time: str = "time"
    """The field with the time."""
    direction: str = "direction"
    """The field with the direction. If it is absent, directions are not checked."""
    push_id: str = "push_id"
    """The field that tells two pushed punches of one user and second apart."""
    time_format: str = "iso"
    """`iso` (ISO 8601, with or without an offset), `unix`, `unix_ms`, or a `strptime` format."""
    zone: ZoneField | None = None
    """The zone of a time that has no offset. By default the office's."""
    directions: dict[str, Direction] = {}
    """The program's own words, such as `{0: in, 1: out, 255: none}`."""


class Route(Settings):
    """Some requests, and the reply that they get."""

    method: str = "*"
    """Such as `POST`."""
    path: str = "*"
    """Without the query; `*` matches anything."""
    status: int = Field(200, ge=200, le=599)
    body: Template = "{}"
    """A template."""
    headers: dict[str, Template] = {}
    """`Content-Type` is `application/json` unless it is given here."""


class Endpoint(Settings):
    """A catch-all HTTP server at `{{ endpoint }}`, which stands in for the program's own back end."""

    punches: Route
    """The requests that carry punches: in a JSON body, a form or the query."""
    each: str | None = None
    """The field that holds a list of punches. Without it, a request is one punch or a JSON list of them."""
    others: list[Route] = []
    """Replies to other requests, such as a login. Anything else gets `200` and `{}`."""


class TargetFile(Settings):
    """A program to put under test."""

    format: Annotated[Literal[1], AS_NUMBER] = 1
    name: Name
    command: CommandLine
    """The program and its arguments, each a template. No shell is involved."""
    mode: Literal["once", "stepped", "daemon"] = "once"
    """Started for each poll, driven by JSON lines, or left running."""
    reads: list[Kind] = Field(min_length=1)
    """Scenarios with other kinds are skipped."""
    can: list[Literal["sets-clocks", "commands", "heartbeat", "backlog", "udp", "https"]] = []
    """Scenarios that need another ability are skipped."""
    most_terminals: int | None = Field(None, ge=1)
    """For a program that can be set up with only so many. Scenarios with more are skipped."""
    poll: Duration = Field("60s", ge=1, validate_default=True)
    """The time between polls. A daemon keeps its own, and states it here."""
    delivers: Literal["stdout", "platform", "http", "command"] = "stdout"
    """Where its punches are seen."""
    punch: PunchFormat = Field(default_factory=PunchFormat)
    """For every way of delivering but `platform`."""
    http: Endpoint | None = None
    """For `delivers: http`."""
    stored: CommandLine | None = None
    """For `delivers: command`: prints every stored punch, as JSON lines."""
    clock: Literal["faketime", "told", "real"] = "faketime"
    """`told`: it takes the time only from `PUNCHBENCH_NOW` or the `poll` message. `real`: never use libfaketime."""
    speed: float = Field(60, ge=1, le=1000)
    """How many times faster than real time a daemon runs."""
    timeout: Duration = Field("30s", validate_default=True)
    """The real time allowed for a poll, for getting ready, and for each `setup` or `stored` command."""
    env: dict[Annotated[str, Field(pattern=r"^[^=\x00]+$")], Template] = {}
    """More environment variables, each a template."""
    templates: list[LocalPath] = []
    """Files to fill in. An ending of `.jinja` is dropped from the name."""
    setup: list[CommandLine] = []
    """Commands to run before the scenario starts, such as a migration."""
    ports: dict[Kind, Port] = {}
    """The port that it insists on for a kind. Each such terminal gets a loopback address of its own."""
    listen: dict[PushKind, Port] = {}
    """The port on which a daemon listens for a kind that pushes. With 0, or by default, a free one is chosen for it."""
    ready: Annotated[str, AfterValidator(_pattern)] | None = None
    """A regular expression for the line that a daemon prints when ready; `(?P<port>...)` says where it listens."""
    restart: bool = False
    """Start a stepped program or a daemon again if it ends by itself, as a service manager would."""
    logs: list[LocalPath] = []
    """Files whose ends are attached to the report; wildcards are allowed."""

    @property
    def listens(self) -> dict[PushKind, int]:
        return {kind: 0 for kind in PUSH_ONLY_KINDS if kind in self.reads} | self.listen

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        for way, key in (("http", "http"), ("command", "stored")):
            if (self.delivers == way) != (getattr(self, key) is not None):
                raise Mistake(("delivers",), f"`delivers: {way}` and the key `{key}` go together")
        if self.mode != "daemon":
            for key in sorted(self.model_fields_set & {"speed", "listen", "ready"}):
                raise Mistake((key,), "this is only for `mode: daemon`")
            if self.listens:
                raise Mistake(("reads",), f"a {next(iter(self.listens))} dials a server, which needs `mode: daemon`")
        elif self.clock == "told":
            raise Mistake(("clock",), "a daemon is not told the time; use `faketime` or `real`")
        if self.delivers != "platform" and {"commands", "heartbeat"} & set(self.can):
            raise Mistake(("can",), "commands and heartbeats go through the platform API, so need `delivers: platform`")
        return self
