"""The pytest plugin. Every pytest run on the machine loads this file, so it imports the rest only when it is used."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .bench import Bench

SUFFIX = ".punchbench.yaml"
VERDICT = "punchbench_verdict"  # a property of each scenario's test


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("punchbench", "attendance scenarios").addoption
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--punchbench", metavar="NAME", help="Add scenarios as tests: a name, wildcard, file or folder.", **many)
    add("--punchbench-tag", metavar="TAG", help="Of those, only the ones with this tag.", **many)
    add("--punchbench-kind", metavar="KIND", help="Of those, only the ones on this kind of terminal.", **many)
    add("--punchbench-target", metavar="FILE", type=Path, help="Judge the connector that this file describes.")
    add("--punchbench-revert", metavar="FIX,...", help="Take fixes out of the reference connector.", **many)
    add("--punchbench-firmware", metavar="FILE", help="Play on a terminal with this profile.")
    add("--punchbench-require", metavar="TAG", help="Fail a scenario with this tag instead of skipping it.", **many)
    add("--punchbench-known-failures", metavar="FILE", type=Path, help="Expect the failures in this file.")
    add("--punchbench-strict", action="store_true", help="A failed SHOULD fails a scenario too.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "punchbench: a scenario that Punchbench plays")
    config.pluginmanager.register(_Tally())


def _is_asked_for(config: pytest.Config) -> bool:
    return any(value for name, value in vars(config.option).items() if name.startswith("punchbench"))


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    """A bad option is reported here, once, before xdist starts its workers."""
    if _is_asked_for(session.config):
        from .collection import plan_of

        plan_of(session.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session) and _is_asked_for(collector.config):
        from .collection import Selection

        report.result.append(Selection.from_parent(collector, name="punchbench", nodeid="punchbench"))
    return report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.endswith(SUFFIX):
        return None
    from .collection import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


class _Tally:
    """Keeps a run in which every scenario was skipped from passing. It reads reports, so it works under xdist."""

    def __init__(self) -> None:
        self._verdicts: set[object] = set()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._verdicts |= {value for name, value in report.user_properties if name == VERDICT}

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._verdicts == {"skipped"}:
            terminalreporter.write_line("punchbench: every scenario was skipped, so there is no verdict", red=True)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        is_worker = hasattr(session.config, "workerinput")
        if self._verdicts == {"skipped"} and session.exitstatus == pytest.ExitCode.OK and not is_worker:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.fixture
def _punchbench_benches() -> Iterator[ExitStack]:
    with ExitStack() as benches:
        yield benches


@pytest.fixture
def punchbench_terminal(_punchbench_benches: ExitStack) -> Callable[..., "Bench"]:
    """`punchbench_terminal("zkteco", clock={"skew": "10m"})` serves a terminal on a real port until the test ends."""
    from .bench import Bench, lone_terminal

    return lambda *kind, **settings: _punchbench_benches.enter_context(Bench(lone_terminal(*kind, **settings)))


@pytest.fixture
def punchbench_scenario(_punchbench_benches: ExitStack) -> Callable[[str | Path], "Bench"]:
    """`punchbench_scenario(NAME or FILE)` serves a scenario's terminals until the test ends. The test moves time."""
    from .bench import Bench, one_script

    return lambda name: _punchbench_benches.enter_context(Bench(one_script(str(name))))
