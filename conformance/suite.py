"""Turns what a user asks for into jobs. The command line and the pytest plugin share it."""

import os
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..reports.model import Rule
from ..scenarios.loader import BUNDLED, select
from ..scenarios.profiles import Profile, load_profile
from ..scenarios.script import Script
from ..scenarios.yaml_file import InvalidFile
from ..wire.settings import unknown
from .fixes import FIXES, SECTIONS
from .runner import Job
from .targets.reference import ReferenceTarget
from .targets.target import Target

RULES = [Rule(fix.id, f"{fix.section}. {SECTIONS[fix.section]}", fix.rule) for fix in FIXES.values()]


class BadSelection(InvalidFile):
    """The options do not go together, or leave nothing to play."""


def choose_target(path: Path | None, reverted: Collection[str], named: Collection[str]) -> Target:
    if path is None:
        return ReferenceTarget(reverted)
    if reverted:
        raise BadSelection("fixes can be reverted only in the reference connector, not in a target")
    from .targets.outside import load_target

    return load_target(path, named)


@dataclass
class Twin:
    """A simulator with the switches of one real terminal."""

    name: str
    profile: Profile

    @classmethod
    def load(cls, name: str) -> "Twin":
        try:
            return cls(name, load_profile(name))
        except ValueError as error:
            raise BadSelection(str(error)) from None

    @property
    def notes(self) -> list[str]:
        unmeasured = ", ".join(self.profile.unmeasured)
        return [f"Not measured in {self.name}, so left at their defaults: {unmeasured}"] if unmeasured else []

    def recast(self, job: Job) -> Job:
        """The scenario has loaded once already, so whatever stops it now is the twin's doing."""
        replay = job.script.replay
        try:
            scripts = select(shlex.split(replay)[:1], twin=self.profile)
        except InvalidFile as error:
            cause = str(error).replace(f"{BUNDLED}{os.sep}", "")
            job = job._replace(obstacle=f"it cannot be played on {self.name}: {cause}")
        else:
            script = next(script for script in scripts if script.name == job.script.name)
            job = job._replace(script=script, notes=self._overruled(script))
        job.script.replay = f"{replay} --firmware {shlex.quote(self.name)}"
        return job

    def _overruled(self, script: Script) -> tuple[str, ...]:
        units = [unit for unit in script.units.values() if unit.kind == self.profile.kind]
        own = type(units[0].firmware).model_validate(self.profile.switches)
        switches = [
            switch
            for switch in sorted(own.model_fields_set)
            if any(getattr(unit.firmware, switch) != getattr(own, switch) for unit in units)
        ]
        return (f"the scenario sets {', '.join(switches)} itself, overruling {self.name}",) if switches else ()


@dataclass
class Suite:
    target: Target
    twin: Twin | None = None
    strict: bool = False
    required: Sequence[str] = ()  # tags whose scenarios must not be skipped

    def jobs(self, names: Sequence[str], tags: Sequence[str] = (), kinds: Sequence[str] = ()) -> list[Job]:
        """At least one job, with every required tag among them."""
        if self.twin and kinds and self.twin.profile.kind not in kinds:
            raise BadSelection(f"{self.twin.name} is a profile for {self.twin.profile.kind}, not {' or '.join(kinds)}")
        scripts = self._select(names, tags, kinds)
        for tag in sorted({*tags, *self.required} - _tags_of(scripts)):
            if tag not in (known := _tags_of(select(names))):
                raise BadSelection(unknown("tag", tag, known))
            if tag in self.required:
                raise BadSelection(f"the tag {tag!r} is required, but no selected scenario has it")
        if not scripts:
            wanted = f"is played on {self.twin.profile.kind}" if self.twin else "matches those tags and kinds"
            raise BadSelection(f"no selected scenario {wanted}")
        return list(map(self._job, scripts))

    def jobs_in(self, file: Path) -> list[Job]:
        return list(map(self._job, self._select([str(file)])))

    def _select(self, names: Sequence[str], tags: Sequence[str] = (), kinds: Sequence[str] = ()) -> list[Script]:
        return select(names, tags=tags, kinds=[self.twin.profile.kind] if self.twin else kinds)

    def _job(self, script: Script) -> Job:
        job = Job(
            script, self.target, self.strict, is_required=any(tag in self.required for tag in script.scenario.tags)
        )
        return self.twin.recast(job) if self.twin else job


def _tags_of(scripts: list[Script]) -> set[str]:
    return {tag for script in scripts for tag in script.scenario.tags}
