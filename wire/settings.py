"""The base of every model that a user's file is read into, and of firmware switches."""

import difflib
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

Mark = Literal["captured", "documented", "inferred"]


def unknown(what: str, given: str, valid: Iterable[str]) -> str:
    """The message for a name that is not one of `valid`."""
    choices = sorted(valid)
    spelt = {choice.lower(): choice for choice in choices}
    nearest = [spelt[each] for each in difflib.get_close_matches(given[:64].lower(), spelt, 1, 0.5)]
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    listed = f" (valid: {', '.join(choices)})" if 0 < len(choices) <= 25 else ""
    return f"unknown {what} {given[:64]!r}{hint}{listed}"


@cache
def _keys(model: type[BaseModel]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, validate_by_name=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _keys_are_known(cls, given: Any) -> Any:
        if isinstance(given, dict) and not given.keys() <= _keys(cls):
            for key in given:
                if key not in _keys(cls) and key not in cls.model_fields:
                    context = {"key": key, "text": unknown("key", str(key), _keys(cls))}
                    raise PydanticCustomError("unknown_key", "{text}", context)
        return given


class Firmware(Settings):
    """One kind's switches, each declared with `switch`."""


def switch(default: Any, mark: Mark, description: str, **limits: Any) -> Any:
    """`mark` is the strongest evidence that real terminals show the values of this switch."""
    return Field(default, description=description, json_schema_extra={"mark": mark}, **limits)


# Files give every scalar as text, and a Literal of numbers does not convert text.
AS_NUMBER = BeforeValidator(lambda value: int(value) if isinstance(value, str) and value.isdecimal() else value)
