"""Finds scenario files and turns them into scripts."""

import shlex
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ..wire.punches import Kind
from ..wire.settings import unknown
from .model import Scenario
from .profiles import Profile
from .script import Script, build_script
from .yaml_file import InvalidFile, YamlFile

BUNDLED = Path(__file__).parent / "bundled"


def scripts_from(file: YamlFile, name: str, folder: Path = Path(), twin: Profile | None = None) -> list[Script]:
    """One script, or one called NAME/KIND for each kind that the scenario lists."""
    scenario = file.model(Scenario)
    is_open = any(spec.kind is None for spec in scenario.terminals.values())
    kinds: Sequence[Kind | None] = list(dict.fromkeys(scenario.kinds)) if is_open and scenario.kinds else [None]
    with file.locating():
        scripts = [
            build_script(f"{name}/{kind}" if len(kinds) > 1 else name, scenario, kind, folder, twin) for kind in kinds
        ]
    source = file.text
    for script in scripts:
        script.source = source
    return scripts


def load_scripts(path: Path, twin: Profile | None = None) -> list[Script]:
    scripts = scripts_from(YamlFile.read(path), path.stem, path.parent, twin)
    for script in scripts:
        if not path.is_relative_to(BUNDLED):
            script.replay = shlex.quote(str(path)) + f" --kind {script.kind}" * (len(scripts) > 1)
    return scripts


def _yaml_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml"))


def bundled_files() -> dict[str, Path]:
    return {path.stem: path for path in _yaml_files(BUNDLED)}


def _matching(wanted: str, twin: Profile | None) -> list[Script]:
    path, bundled = Path(wanted), bundled_files()
    name, _, kind = wanted.partition("/")
    if wanted and path.is_dir() and name not in bundled:
        files = _yaml_files(path)
        if not files:
            raise InvalidFile(f"{path}: this folder holds no .yaml file")
        return [script for file in files for script in load_scripts(file, twin)]
    if path.is_file() or path.suffix in (".yaml", ".yml"):
        return load_scripts(path, twin)
    scripts = [
        script for each, file in bundled.items() if fnmatchcase(each, name) for script in load_scripts(file, twin)
    ]
    if not scripts:
        raise InvalidFile(f"{unknown('scenario', name, bundled)}; `punchbench list` names the bundled ones")
    of_kind = [script for script in scripts if not kind or any(fnmatchcase(each, kind) for each in script.kinds)]
    if not of_kind:
        raise InvalidFile(f"{name} is not played on {kind!r}")
    return of_kind


def select(
    wanted: Iterable[str] = (), *, tags: Sequence[str] = (), kinds: Sequence[str] = (), twin: Profile | None = None
) -> list[Script]:
    """Scripts by bundled name, wildcard, file or folder; with none given, the bundled suite."""
    found = {script.replay: script for each in wanted or ["*"] for script in _matching(each, twin)}
    return [
        script
        for script in found.values()
        if (not tags or set(tags) & set(script.scenario.tags)) and (not kinds or set(kinds) & set(script.kinds))
    ]
