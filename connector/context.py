"""What the connector's parts share."""

import logging
from dataclasses import dataclass

from ..network.interface import Network
from ..runtime.parts import Parts
from ..runtime.tasks import Tasks
from ..timebase.clock import Alarm, Clock
from ..timebase.moments import Instant
from ..timebase.zones import Zone
from .config import ConnectorConfig, TerminalConfig
from .interpreter import Interpreter
from .platform_client import PlatformClient
from .platform_time import PlatformTime
from .position import Tracker
from .spool import Spool

log = logging.getLogger("punchbench.connector")
log.addHandler(logging.NullHandler())


@dataclass
class Context:
    config: ConnectorConfig
    zone: Zone
    pc: Clock
    network: Network
    parts: Parts
    tasks: Tasks
    spool: Spool
    time: PlatformTime
    platform: PlatformClient
    tracker: Tracker
    interpreter: Interpreter
    uplink_alarm: Alarm  # rung when punches are waiting
    added: dict[str, Instant]  # when each terminal was added, once the platform's time is known

    def report(self, code: str, terminal: TerminalConfig | None, text: str) -> None:
        """Logs something that a person should know, and keeps it for the next heartbeat."""
        log.warning("%s: %s", terminal.name if terminal else "connector", text)
        self.spool.add_notice(code, terminal.serial if terminal else None, text)
