"""Reads a YAML file into a model, and says where in the file anything is wrong.

Every scalar is loaded as text and converted by the model: YAML 1.1 would read 007 as 7, 11:30 as 690, no as false.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..wire.settings import unknown

SIZE_LIMIT = 32 << 20
DEPTH_LIMIT = 32
VALUE_LIMIT = 3_000_000  # with every alias written out

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[str | int, ...]
_NOTHING = ("", "~", "null", "Null", "NULL")  # unquoted, each is the same as leaving the key out
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_Emitter = getattr(yaml, "CBaseDumper", yaml.BaseDumper)


class InvalidFile(Exception):
    """Its text is for the user: the file, the line and the cause."""


class Mistake(Exception):
    """A value that is wrong, and the keys that lead to it."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


@contextmanager
def mistakes_at(*place: str | int) -> Iterator[None]:
    """Turns what goes wrong inside into a Mistake below `place`."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        key = [first["ctx"]["key"]] if first["type"] == "unknown_key" else []
        raise Mistake((*place, *first["loc"], *key), _cause(first)) from None
    except Mistake as mistake:
        raise Mistake((*place, *mistake.place), str(mistake)) from None
    except ValueError as error:
        raise Mistake(place, str(error)) from None


def _cause(error: ErrorDetails) -> str:
    kind, given = error["type"], error["input"]
    if kind == "missing":
        return "this key is required"
    if kind == "literal_error":
        return unknown("value", str(given), re.findall(r"[\w.+-]+", error["ctx"]["expected"].replace(" or ", ", ")))
    if kind in ("model_type", "dict_type"):
        return f"expected keys and values, not {'a list' if isinstance(given, list) else repr(given)[:60]}"
    return error["msg"].removeprefix("Value error, ")


class _Builder:
    """Builds plain data from the parser's events, counting as it goes so that an alias bomb is never expanded."""

    def __init__(self, source: bytes) -> None:
        self._next = _Loader(source).get_event
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        self._next()
        if not isinstance(self._next(), yaml.DocumentStartEvent):
            return None
        data = self._value(self._next(), 0)
        self._next()
        if isinstance(event := self._next(), yaml.DocumentStartEvent):
            raise _refusal(event, "a second document starts here; a file holds one")
        return data

    def _value(self, event: Any, depth: int) -> Any:
        first = self._values
        self._values += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.value not in _NOTHING else None
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _refusal(event, f"the alias *{event.anchor} has no anchor before it")
            value, size = self._anchors[event.anchor]
            self._values += size
        elif depth >= DEPTH_LIMIT:
            raise _refusal(event, f"nested deeper than the limit of {DEPTH_LIMIT}")
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            value = []
            while not isinstance(item := self._next(), yaml.SequenceEndEvent):
                value.append(self._value(item, depth + 1))
        if self._values > VALUE_LIMIT:
            raise _refusal(event, f"over the limit of {VALUE_LIMIT:,} values, counting what aliases stand for")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - first
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _refusal(event, "a key must be plain text")
            if event.value in mapping:
                raise _refusal(event, f"the key {event.value!r} appears twice")
            mapping[event.value] = self._value(self._next(), depth)
        if isinstance(mapping.get("<<"), dict):
            mapping = mapping.pop("<<") | mapping
        return (
            {key: value for key, value in mapping.items() if value is not None} if None in mapping.values() else mapping
        )


def _refusal(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _unseen_cause(source: bytes) -> str:
    """The parser does not name a wrong kind of space, and an editor does not show one."""
    if not (found := re.search(rb"^ *(\t)|(?:^|[:-]) *\xc2\xa0", source, re.MULTILINE)):
        return ""
    line = source.count(b"\n", 0, found.start()) + 1
    return f"; line {line} has a {'tab' if found[1] else 'no-break space'} where YAML needs plain spaces"


class YamlFile:
    def __init__(self, name: str, source: bytes) -> None:
        self.name = name
        self.source = source
        if len(source) > SIZE_LIMIT:
            raise InvalidFile(f"{name}: larger than the limit of {SIZE_LIMIT >> 20} MiB")
        try:
            self.data = _Builder(source).document()
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            problem = f"{error.problem}" + f" ({error.context})" * bool(error.context)
            raise InvalidFile(f"{name}:{line}: {problem}{_unseen_cause(source)}") from None
        except yaml.reader.ReaderError as error:
            line = source.count(b"\n", 0, error.position) + 1
            raise InvalidFile(f"{name}:{line}: not UTF-8 or UTF-16 text ({error.reason}); save it as UTF-8") from None
        if self.data is None:
            raise InvalidFile(f"{name}:1: the file is empty")

    @property
    def text(self) -> str:
        return self.source.decode(json.detect_encoding(self.source))

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        try:
            with path.open("rb") as file:
                return cls(str(path), file.read(SIZE_LIMIT + 1))
        except OSError as error:
            raise InvalidFile(f"{path}: {error.strerror}") from None

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Turns what goes wrong inside into an InvalidFile that names the line."""
        try:
            with mistakes_at():
                yield
        except Mistake as mistake:
            line, place = self._find(mistake.place)
            raise InvalidFile(f"{self.name}:{line}: {place + ': ' if place else ''}{mistake}") from None

    def model(self, model: type[Model]) -> Model:
        with self.locating():
            return model.model_validate(self.data)

    def _find(self, place: Sequence[str | int]) -> tuple[int, str]:
        node: Any = yaml.compose(self.source, _Loader)
        line, path = node.start_mark.line, ""
        for depth, part in enumerate(place, 1):
            entries = (
                {key.value: (key, value) for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}
            )
            if part in entries:
                line, node = entries[part][0].start_mark.line, entries[part][1]
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
            elif depth < len(place) or not isinstance(node, yaml.MappingNode):
                continue  # the name of a union's branch, which is not in the file
            path += f"[{part}]" if isinstance(part, int) else f".{part}"
        return line + 1, path.removeprefix(".")


def load(path: Path, model: type[Model]) -> Model:
    return YamlFile.read(path).model(model)


class _Dumper(yaml.BaseDumper):
    """Quotes nothing that it need not, since every scalar is read back as text."""

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, dict):
            pairs = [(self.represent_data(key), self.represent_data(value)) for key, value in data.items()]
            return yaml.MappingNode(self.DEFAULT_MAPPING_TAG, pairs, flow_style="at" in data or _is_flat(data.values()))
        if isinstance(data, list | tuple):
            return yaml.SequenceNode(
                self.DEFAULT_SEQUENCE_TAG, [*map(self.represent_data, data)], flow_style=_is_flat(data)
            )
        text = str(data).lower() if isinstance(data, bool) else str(data)
        return yaml.ScalarNode(self.DEFAULT_SCALAR_TAG, text, style='"' if text in _NOTHING else None)


def _is_flat(values: Any) -> bool:
    return not any(isinstance(value, dict | list | tuple) for value in values)


def dump(data: dict[str, Any]) -> str:
    """YAML in the style of the bundled scenarios: a step or a history row to a line."""
    node = _Dumper(None).represent_data(data)  # type: ignore[arg-type]
    assert isinstance(node, yaml.MappingNode)
    node.flow_style = False
    return str(yaml.serialize(node, Dumper=_Emitter, width=4096, allow_unicode=True))
