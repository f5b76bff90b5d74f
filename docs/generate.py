"""Rewrites the generated parts of the docs from the definitions that the code runs on.

A part lies between `<!-- generated: NAME ARGUMENTS -->` and `<!-- end -->`. Name pages to rewrite only those.
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter

from punchbench.conformance.firmware.checks import CHECKS
from punchbench.conformance.firmware.switches import CONDITIONS, FIRMWARE, UNOBSERVABLE
from punchbench.conformance.fixes import FIXES, SECTIONS
from punchbench.scenarios.loader import select
from punchbench.scenarios.profiles import bundled_profiles, load_profile
from punchbench.simulators.kinds import simulator_type
from punchbench.timebase.durations import format_duration

DOCS = Path(__file__).parent
_PART = re.compile(r"(<!-- generated: (\w+) ?([^>]*?) -->\n).*?(<!-- end -->)", re.DOTALL)
_WORDS = {"string": "text", "integer": "number", "boolean": "`true`, `false`", "object": "keys and values"}


def _table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(
        f"| {' | '.join(' '.join(cell.split()).replace('|', '&#124;') for cell in line)} |\n" for line in lines
    )


def _code(value: object) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _values(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(_values(each) for each in options if each.get("type") != "null")
    if "enum" in schema or "const" in schema:
        return ", ".join(map(_code, schema.get("enum") or [schema["const"]]))
    if "examples" in schema:
        return "like " + ", ".join(map(_code, schema["examples"]))
    if schema.get("type") == "array":
        return f"list of {_values(schema.get('items', {}))}"
    if isinstance(schema.get("additionalProperties"), dict):
        return f"{_values(schema['additionalProperties'])} by name"
    return _WORDS.get(str(schema.get("type")), str(schema.get("type", "any")))


def _default(field: dict[str, Any]) -> str:
    default = field.get("default")
    if default in (None, "", [], {}):
        return ""
    if "examples" in field and isinstance(default, int | float):  # seconds, which files write as text
        return _code(
            f"{default // 3600:02}:{default // 60 % 60:02}" if ":" in field["examples"][0] else format_duration(default)
        )
    return _code(default)


def _meaning(field: dict[str, Any], models: dict[str, Any]) -> str:
    """A key that holds a model, and says nothing itself, takes that model's first sentence."""
    name = field.get("anyOf", [field])[0].get("$ref", "").rpartition("/")[2]
    return str(field.get("description") or re.split(r"(?<=\.)\s", models.get(name, {}).get("description", ""))[0])


def _fields(schema: dict[str, Any], models: dict[str, Any]) -> Iterable[list[str]]:
    for key, field in schema.get("properties", {}).items():
        default = "required" if key in schema.get("required", ()) else _default(field)
        yield [_code(key), _values(field), default, _meaning(field, models)]


def model(*paths: str) -> str:
    """Each named model, then the models that they use."""
    schemas: dict[str, dict[str, Any]] = {}
    used: dict[str, dict[str, Any]] = {}
    for path in paths:
        schema = TypeAdapter(resolve_name(path)).json_schema()
        schemas[schema.get("title", path.rpartition(":")[2])] = schema
        used |= schema.get("$defs", {})
    return "\n".join(
        f"### {name}\n\n"
        + (f"{schema['description']}\n\n" if "description" in schema else "")
        + _table(["Key", "Value", "Default", "Meaning"], _fields(schema, used))
        for name, schema in (schemas | used).items()
        if "properties" in schema
    )


def switches(kind: Any) -> str:
    schema = simulator_type(kind).firmware_type.model_json_schema()
    marks = (field["mark"] for field in schema["properties"].values())
    rows = ([*row, mark] for row, mark in zip(_fields(schema, {}), marks, strict=True))
    return _table(["Switch", "Values", "Default", "Meaning", "Evidence"], rows)


def profiles(kind: str) -> str:
    rows = (
        [_code(name), profile.model, ", ".join(f"`{key}: {value}`" for key, value in profile.switches.items())]
        for name in bundled_profiles()
        if (profile := load_profile(name)).kind == kind
    )
    return _table(["Profile", "Model", "Switches"], rows)


def rules() -> str:
    proved_by: dict[str, dict[str, None]] = {fix: {} for fix in FIXES}
    for script in select():
        for proof in script.scenario.proves:
            proved_by[proof.fix][f"`{script.name.partition('/')[0]}` (`{proof.fails}`)"] = None
    return "\n".join(
        f"## {section}. {title}\n\n"
        + _table(
            ["Fix", "Rule", "Scenario (the check that fails without it)"],
            (
                [_code(fix.id), fix.rule, ", ".join(proved_by[fix.id])]
                for fix in FIXES.values()
                if fix.section == section
            ),
        )
        for section, title in SECTIONS.items()
    )


def probe(kind: Any = None) -> str:
    """The probe's checks, or what it takes to measure the switches of one kind."""
    if kind is None:
        return _table(
            ["Check", "Level", "Kinds", "Expected", "Needs"],
            (
                [_code(each.id), each.level, ", ".join(each.kinds), each.expected, each.needs or each.only_with]
                for each in CHECKS.values()
            ),
        )
    needs: dict[str, list[str]] = {"nothing more": []}
    for name in sorted(FIRMWARE[kind].model_fields, key=UNOBSERVABLE[kind].__contains__):
        never = name in UNOBSERVABLE[kind] and f"**Never measured:** {UNOBSERVABLE[kind][name]}"
        needs.setdefault(never or CONDITIONS[kind].get(name, "nothing more"), []).append(_code(name))
    return _table(["Switches", "Need"], ([", ".join(names), need] for need, names in needs.items() if names))


GENERATORS = {"probe": probe, "model": model, "switches": switches, "profiles": profiles, "rules": rules}


def regenerated(text: str) -> str:
    return _PART.sub(lambda part: part[1] + GENERATORS[part[2]](*part[3].split()) + part[4], text)


if __name__ == "__main__":
    for page in list(map(Path, sys.argv[1:])) or sorted(DOCS.rglob("*.md")):
        page.write_text(regenerated(page.read_text()))
