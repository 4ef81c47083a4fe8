"""A check as JUnit XML, which CI services read."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from exact2048.conformance.protocol import Misbehaviour
from exact2048.conformance.report import CRASH, Report
from exact2048.show.terminal import as_text
from exact2048.text import printable

_COUNTS = {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped", "errors": "*/error"}


def as_junit(found: Report | Misbehaviour) -> bytes:
    """One test case for each rule. Untested rules and allowed differences are skipped."""
    suites, subject = Element("testsuites"), found.subject if isinstance(found, Report) else found.place
    suite = SubElement(suites, "testsuite", name=f"exact2048 check: {printable(subject)}")

    def add(name: str, outcome: str, text: str = "", **attributes: str) -> None:
        case = SubElement(suite, "testcase", classname="exact2048.check", name=name)
        safe = {key: printable(value) for key, value in attributes.items()}
        SubElement(case, outcome, safe).text = "\n".join(map(printable, text.split("\n")))

    if isinstance(found, Misbehaviour):
        add("protocol", "error", str(found), message=found.cause)
    else:
        for result in found.rules:
            if (label := found.label(result)) == "pass":
                add(result.rule, "system-out", result.reason)
            elif label == "fail":
                outcome, details = "error" if result.rule == CRASH else "failure", as_text(result.faults())
                add(result.rule, outcome, details, message=result.reason, type=result.kind or result.rule)
            else:
                add(result.rule, "skipped", message=f"{label}: {result.reason}")
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in _COUNTS.items()}
    indent(suites)
    return bytes(tostring(suites, encoding="utf-8", xml_declaration=True)) + b"\n"
