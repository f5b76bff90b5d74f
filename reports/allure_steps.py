"""Tells allure-pytest about the scenario that the running test has played."""

from contextlib import suppress
from typing import Any

import allure

from .evidence import wire_text
from .model import Check, RunResult, ScenarioResult
from .page import report_html
from .text import check_text, fates_text, printable

_TEXT, _YAML, _HTML = allure.attachment_type.TEXT, allure.attachment_type.YAML, allure.attachment_type.HTML


def _label(result: ScenarioResult, run: RunResult) -> None:
    dynamic: Any = allure.dynamic  # it has no annotations
    dynamic.title(printable(f"{result.name}: {result.title}" if result.title else result.name))
    dynamic.parent_suite(printable(run.target))
    dynamic.suite(" + ".join(result.kinds))
    dynamic.tag(*result.tags)
    rules = [rule for rule in run.rules if rule.id in result.rules]
    dynamic.feature(*dict.fromkeys(rule.section for rule in rules))
    dynamic.story(*(rule.id for rule in rules))
    dynamic.label("rule", *(rule.id for rule in rules))


def _check_step(check: Check, is_fatal: bool) -> None:
    with suppress(AssertionError), allure.step(printable(check.id if check.ok else check_text(check))):
        if check.ok is False and is_fatal:
            raise AssertionError(printable(check.detail))  # the only way to mark a step as failed


def _attach(name: str, text: str, kind: allure.attachment_type = _TEXT) -> None:
    if text.strip():
        allure.attach(printable(text), printable(name), kind)


def tell_allure(run: RunResult) -> None:
    (result,) = run.scenarios
    _label(result, run)
    if result.verdict == "skipped":
        return
    with allure.step(f"Play the scenario: {fates_text(result) or 'no punches'}"):
        _attach("scenario", result.source, _YAML)
        _attach("wire log", wire_text(result, result.wire))
        for name, log in result.logs.items():
            _attach(name, log)
    for check in result.checks:
        _check_step(check, result.verdict == "failed")
    _attach("diagnosis", "\n\n".join(diagnosis.text for diagnosis in result.diagnoses))
    if result.verdict != "passed":
        allure.attach(report_html(run), "timeline", _HTML)
