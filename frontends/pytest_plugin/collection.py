"""Scenarios as pytest tests."""

import textwrap
from collections.abc import Iterator
from typing import Any

import pytest

from ...conformance.fixes import expand
from ...conformance.known_failures import KnownFailuresFile
from ...conformance.runner import Job, run_job
from ...conformance.suite import RULES, Suite, Twin, choose_target
from ...reports.model import RunResult
from ...reports.text import explanation
from ...scenarios.yaml_file import InvalidFile
from . import VERDICT


class NoVerdict(Exception):
    """Not an AssertionError, so Allure files the test as broken and not as failed."""


class Plan:
    """What the options ask for."""

    def __init__(self, option: Any) -> None:
        self.names: list[str] = option.punchbench
        self.reverted = [fix.strip() for each in option.punchbench_revert for fix in each.split(",") if fix.strip()]
        expand(self.reverted)
        target = choose_target(option.punchbench_target, self.reverted, self.names)
        twin = None if option.punchbench_firmware is None else Twin.load(option.punchbench_firmware)
        self.suite = Suite(target, twin, option.punchbench_strict, option.punchbench_require)
        if not self.names and (option.punchbench_tag or option.punchbench_kind):
            self.names = ["*"]
        self.jobs = self.suite.jobs(self.names, option.punchbench_tag, option.punchbench_kind) if self.names else []
        path = option.punchbench_known_failures
        self.known = KnownFailuresFile(path, strict=self.suite.strict) if path else None
        self.collected: list[str] = []


_PLAN = pytest.StashKey[Plan]()


def plan_of(config: pytest.Config) -> Plan:
    if _PLAN not in config.stash:
        try:
            config.stash[_PLAN] = Plan(config.option)
        except (InvalidFile, ValueError) as error:
            raise pytest.UsageError(f"punchbench: {error}") from None
    return config.stash[_PLAN]


class _Test(pytest.Function):
    """A function, since that is what Allure and other plugins know how to describe."""

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, f"scenario {self.name}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        is_ours = isinstance(excinfo.value, NoVerdict | pytest.fail.Exception)
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo)


def _play(job: Job, request: pytest.FixtureRequest) -> None:
    plan, result = plan_of(request.config), run_job(job)
    request.node.user_properties.append((VERDICT, result.verdict))
    if plan.suite.twin:
        result.notes += plan.suite.twin.notes
    if plan.known:
        plan.known.mark(result)
    if request.config.getoption("allure_report_dir", None):
        from ...reports.allure_steps import tell_allure

        tell_allure(RunResult([result], job.target.name, plan.reverted, rules=RULES))
    told = textwrap.dedent("\n".join(explanation(result)))
    complaint = plan.known and plan.known.complaint_about(result)
    if result.verdict == "skipped":
        raise pytest.skip.Exception(result.reason, _use_item_location=True)
    if result.standing == "known":
        pytest.xfail(f"known failure: {result.known_failure}")
    if result.verdict == "error":
        raise NoVerdict(told)
    if result.verdict == "failed" or complaint:
        pytest.fail(f"{complaint or ''}\n{told}".strip())
    if told:
        print(told)


def _tests(parent: pytest.Collector, jobs: list[Job]) -> Iterator[pytest.Item]:
    for job in jobs:
        plan_of(parent.config).collected.append(job.script.name)
        test = _Test.from_parent(parent, name=job.script.name, callobj=_player_of(job))
        test.add_marker("punchbench")
        test.extra_keyword_matches |= {*job.script.scenario.tags, *job.script.kinds}
        yield test


def _player_of(job: Job) -> Any:
    def play(request: pytest.FixtureRequest) -> None:
        _play(job, request)

    return play


class Selection(pytest.Collector):
    """The scenarios that the options name."""

    def collect(self) -> Iterator[pytest.Item]:
        plan = plan_of(self.config)
        yield from _tests(self, plan.jobs)
        if known := plan.known:

            def names_only_scenarios() -> None:
                if complaints := known.stray_complaints(plan.collected, plan.names):
                    pytest.fail("\n".join(complaints))

            test = _Test.from_parent(self, name="known-failures", callobj=names_only_scenarios)
            test.add_marker("punchbench")
            yield test


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            jobs = plan_of(self.config).suite.jobs_in(self.path)
        except InvalidFile as error:
            raise self.CollectError(str(error)) from None
        return _tests(self, jobs)
