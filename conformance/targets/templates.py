"""Fills a target's templates. A value is escaped for the place that it lands in, so it stays text."""

import json
import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import PurePath
from typing import Any

import jinja2
import jinja2.meta
from markupsafe import Markup, escape

from ...wire.settings import unknown

VARIABLES = (
    *("zone", "platform", "terminals", "terminal", "endpoint", "listen", "port", "poll"),
    *("site", "state", "folder", "python"),
)
_SHELLS = ("sh", "bash", "dash", "zsh")

Escape = Callable[[str], str]


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1].replace("'", r"\u0027")


def _in_php_quotes(text: str) -> str:
    return text.replace("\\", "\\\\").replace("'", "\\'")


def _on_one_line(text: str) -> str:
    if "".join(text.splitlines()) != text:
        raise ValueError("a value holds a line break, which this kind of file cannot keep as text")
    return text


_ESCAPES: dict[str, Escape] = {
    **dict.fromkeys(("json", "yaml", "yml", "toml", "py", "js", "cjs", "mjs", "ts"), _in_quotes),
    **dict.fromkeys(("xml", "config"), escape),
    **dict.fromkeys(("sh", "env"), shlex.quote),
    "php": _in_php_quotes,
}


def escape_for(name: str) -> Escape:
    """For a file's name, or a media type."""
    return _ESCAPES.get(name.partition(";")[0].replace("/", ".").rpartition(".")[2].lower(), _on_one_line)


@cache
def _environment(escaping: Escape) -> jinja2.Environment:
    @jinja2.pass_context  # which keeps Jinja from escaping the template's own constants while it compiles
    def finish(_: object, value: object) -> str:
        return value if isinstance(value, Markup) else str(escaping(str(value)))

    return jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True, finalize=finish)


@lru_cache(maxsize=256)
def _compiled(text: str, escaping: Escape) -> jinja2.Template:
    return _environment(escaping).from_string(text)


def checked_template(text: str) -> str:
    try:
        used = jinja2.meta.find_undeclared_variables(_environment(str).parse(text))
    except jinja2.TemplateSyntaxError as error:
        raise ValueError(f"line {error.lineno} of the template: {error.message}") from None
    for name in sorted(used - set(VARIABLES)):
        raise ValueError(unknown("template variable", name, VARIABLES))
    return text


def fill(text: str, values: Mapping[str, Any], escaping: Escape = str) -> str:
    """Raises ValueError."""
    try:
        return _compiled(text, escaping).render(values)
    except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise ValueError(f"the template {text[:60]!r} cannot be filled: {error}") from None


def fill_command(command: Sequence[str], values: Mapping[str, Any]) -> list[str]:
    filled: list[str] = []
    for word in command:
        is_script = len(filled) > 1 and PurePath(filled[-2]).name in _SHELLS and filled[-1].endswith("c")
        filled.append(fill(word, values, shlex.quote if is_script else str))
    return filled
