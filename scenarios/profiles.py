"""Firmware profiles: named sets of switches."""

from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from ..simulators.kinds import simulator_type
from ..wire.punches import Kind
from ..wire.settings import AS_NUMBER, Firmware, Settings, unknown
from .yaml_file import YamlFile, mistakes_at


class Profile(Settings):
    format: Annotated[Literal[1], AS_NUMBER] = 1
    kind: Kind
    model: str = ""
    """The unit that the evidence comes from."""
    switches: dict[str, Any] = {}
    unmeasured: list[str] = []
    """Switches that a probe could not measure, and that keep their defaults."""
    checks: dict[str, str] = {}
    """How each of a probe's checks came out."""


def bundled_profiles() -> dict[str, Path]:
    folder = Path(str(resources.files("punchbench.simulators"))) / "profiles"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def load_profile(name: str, folder: Path = Path()) -> Profile:
    """A bundled profile, or a file relative to `folder`."""
    bundled = bundled_profiles()
    if name not in bundled and not (folder / name).is_file():
        raise ValueError(f"{unknown('profile', name, bundled)}; nor is there such a file")
    file = YamlFile.read(bundled.get(name, folder / name))
    profile = file.model(Profile)
    with file.locating(), mistakes_at("switches"):
        simulator_type(profile.kind).firmware_type.model_validate(profile.switches)
    return profile


def resolve_firmware(kind: Kind, given: str | dict[str, Any] | None, folder: Path, twin: Profile | None) -> Firmware:
    """Switches in the scenario win over its profile, and both win over the twin that the suite is played on."""
    switches = {"profile": given} if isinstance(given, str) else dict(given or {})
    if "profile" in switches:
        profile = load_profile(str(switches.pop("profile")), folder)
        if profile.kind != kind:
            raise ValueError(f"that is a profile for {profile.kind}, and this terminal is a {kind}")
        switches = profile.switches | switches
    if twin and twin.kind == kind:
        switches = twin.switches | switches
    return simulator_type(kind).firmware_type.model_validate(switches)
