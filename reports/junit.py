"""JUnit XML: a test case for each scenario."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .model import RunResult, ScenarioResult
from .text import explanation, fates_text, first_fault, printable

_OUTCOMES = {"failed": "failure", "error": "error", "skipped": "skipped", "known": "skipped"}


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """XML 1.0 has no way to hold most control characters, so they are spelled out."""
    element = SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(text)
    return element


def _add_case(suite: Element, result: ScenarioResult) -> None:
    classname = f"punchbench.{'+'.join(result.kinds)}".rstrip(".")
    case = _add(suite, "testcase", name=result.name, classname=classname, time=f"{result.seconds:.3f}")
    told = "\n".join(explanation(result))
    if result.standing == "passed":
        _add(case, "system-out", f"{fates_text(result)}\n{told}".strip())
        return
    message = f"known failure: {result.known_failure}" if result.standing == "known" else first_fault(result)
    _add(case, _OUTCOMES[result.standing], told, message=message)
    if logs := [f"== {name} ==\n{log}" for name, log in result.logs.items() if log.strip()]:
        _add(case, "system-err", "\n".join(logs))


def junit_xml(run: RunResult) -> bytes:
    root = Element("testsuites", name="punchbench")
    suite = _add(root, "testsuite", name=run.target)
    for result in run.scenarios:
        _add_case(suite, result)
    for complaint in run.complaints:
        _add(_add(suite, "testcase", name=complaint, classname="punchbench.run"), "failure", message=complaint)
    totals = {
        "tests": str(len(suite)),
        "failures": str(len(suite.findall("*/failure"))),
        "errors": str(len(suite.findall("*/error"))),
        "time": f"{sum(result.seconds for result in run.scenarios):.3f}",
    }
    root.attrib |= totals
    suite.attrib |= totals | {"skipped": str(len(suite.findall("*/skipped")))}
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
