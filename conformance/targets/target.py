"""A connector under test, as the runner sees it."""

from abc import ABC, abstractmethod
from collections.abc import Collection

from ...scenarios.fields import Ability
from ...scenarios.script import Script
from ...stage.history import History
from ...stage.measures import MEASURES
from ...stage.performance import Progress
from ...wire.punches import Kind


class Target(ABC):
    """It must survive pickling, since scenarios run in several processes."""

    name: str
    kinds: Collection[Kind]
    abilities: Collection[Ability]
    sees_back_end = True  # False if what it delivers may yet be refused by a back end that we cannot see
    replay_options = ""  # what `punchbench run` needs to choose this target

    @abstractmethod
    def play(self, script: Script, progress: Progress | None) -> History: ...

    def abilities_in(self, script: Script) -> Collection[Ability]:
        return self.abilities

    def lacks(self, script: Script) -> str | None:
        """Why the script must be skipped, if it must."""
        if unread := [kind for kind in script.kinds if kind not in self.kinds]:
            return f"the target does not read {', '.join(unread)}"
        if missing := sorted(needs_of(script) - set(self.abilities)):
            return f"the target lacks: {', '.join(missing)}"
        return None


def needs_of(script: Script) -> set[Ability]:
    needs = set(script.scenario.needs)
    if any(unit.spec.watermark is not None or unit.spec.handover is not None for unit in script.units.values()):
        needs.add("reference")
    if any(punch.owed for unit in script.units.values() for punch in unit.history):
        needs.add("backlog")
    if any(getattr(unit.firmware, "transports", None) == "udp" for unit in script.units.values()):
        needs.add("udp")
    for _, action, value in script.cues:
        if action == "command":
            needs |= {"commands", "sets-clocks"} if value.set_clock else {"commands"}
        elif action == "upgrade" or (action == "crash" and value.of == "connector"):
            needs.add("reference")
        elif action == "crash" or (action == "wrong_password" and value.of == "platform"):
            needs.add("platform-api")
        elif action == "fault" and value.do == "crash_connector":
            needs.add("reference")
        elif action == "fault" and (value.do == "crash_platform" or value.of == "platform"):
            needs.add("platform-api")
        elif action == "expect":
            needs |= {need for name in value.wanted() if (need := MEASURES[name].needs) and need != "reference"}
    return needs
