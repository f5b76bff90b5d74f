"""Proves each fix by playing a scenario twice: with the fix taken out, and with it in."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from ..reports.model import ScenarioResult
from ..scenarios.model import Proof
from ..scenarios.script import Script
from .runner import Job, run_jobs
from .targets.reference import ReferenceTarget


class Trial(NamedTuple):
    script: Script
    proof: Proof


class Outcome(NamedTuple):
    trial: Trial
    reverted: ScenarioResult
    present: ScenarioResult

    @property
    def flaw(self) -> str | None:
        """Why this is no proof, if it is not."""
        proof = self.trial.proof
        for label, result in (("reverted", self.reverted), ("present", self.present)):
            if result.verdict in ("error", "skipped"):
                return f"with the fix {label} there is no verdict: {result.reason}"
        red, green = self.reverted.check(proof.fails), self.present.check(proof.fails)
        if red is None or green is None:
            return f"the scenario has no check called {proof.fails}"
        if red.ok:
            return f"{proof.fails} passes with the fix reverted"
        if not green.ok:
            return f"{proof.fails} fails with the fix present: {green.detail}"
        if self.present.verdict == "failed" and not proof.without:
            failed = ", ".join(check.id for check in self.present.checks if not check.ok)
            return f"the scenario fails {failed} with the fix present"
        given = [diagnosis.id for diagnosis in self.reverted.diagnoses]
        if proof.diagnosis and proof.diagnosis not in given:
            return f"the diagnosis is {', '.join(given) or 'missing'}, not {proof.diagnosis}"
        return None


def trials_for(fixes: Collection[str], scripts: list[Script]) -> list[Trial]:
    return [Trial(script, proof) for script in scripts for proof in script.proofs if proof.fix in fixes]


def prove(
    trials: list[Trial], processes: int | None = None, progress: Callable[[float], None] = lambda share: None
) -> Iterator[Outcome]:
    jobs: dict[tuple[str, frozenset[str]], Job] = {}

    def book(script: Script, reverted: list[str]) -> tuple[str, frozenset[str]]:
        key = script.name, frozenset(reverted)
        jobs.setdefault(key, Job(script, ReferenceTarget(reverted)))
        return key

    pairs = [(book(script, [proof.fix, *proof.without]), book(script, proof.without)) for script, proof in trials]
    keys = list(jobs)
    results = {keys[index]: result for index, result in run_jobs(list(jobs.values()), processes, progress)}
    return (Outcome(trial, results[red], results[green]) for trial, (red, green) in zip(trials, pairs, strict=True))
